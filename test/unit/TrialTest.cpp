#include "runtime/optimizer/Version.h"

#include <gtest/gtest.h>

using namespace kokkos_clang;

/// The times are in turn as written and optimised.
static Trial after(std::initializer_list<double> Times) {
  Trial Timing;
  for (const double Seconds : Times)
    Timing.note(Seconds);
  return Timing;
}

TEST(Trial, DropsAVersionThatIsSlowerTwice) {
  EXPECT_TRUE(after({1e-3, 2e-3, 1e-3, 2e-3}).isSlower());
}

TEST(Trial, ForgivesOneSlowLaunch) {
  EXPECT_FALSE(after({1e-3, 9e-3}).isSlower());
  EXPECT_FALSE(after({1e-3, 9e-3, 1e-3, 0.5e-3}).isSlower());
}

TEST(Trial, KeepsAVersionThatIsAsFast) {
  EXPECT_FALSE(after({1e-3, 1.01e-3, 1e-3, 1.01e-3}).isSlower());
}
