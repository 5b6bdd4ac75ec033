#include "runtime/memory/PageStates.h"

#include <gtest/gtest.h>
#include <random>

using namespace kokkos_clang;

TEST(PageStates, AgreesWithOneStateForEachPage) {
  constexpr size_t Pages = 40;
  std::mt19937 Random(1);
  PageStates Runs(Pages * PageBytes, State::Zero);
  std::vector Model(Pages, State::Zero);
  for (int Step = 0; Step < 2000; ++Step) {
    const size_t First = Random() % Pages;
    const size_t End = First + 1 + Random() % (Pages - First);
    const auto Is = static_cast<State>(Random() % 5);
    Runs.set({First * PageBytes, End * PageBytes}, Is);
    std::fill(&Model[First], Model.data() + End, Is);

    size_t Changes = 0;
    for (size_t Page = 0; Page < Pages; ++Page) {
      ASSERT_EQ(
          Runs.bytesIn(Model[Page], {Page * PageBytes, (Page + 1) * PageBytes}),
          PageBytes);
      Changes += Page > 0 && Model[Page] != Model[Page - 1];
    }
    ASSERT_EQ(Runs.runCount(), Changes + 1);
  }
}
