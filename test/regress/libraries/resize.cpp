// Kokkos::resize keeps a View's elements without bringing them home.
// device: fill sum
// uploaded: 0..16384
// downloaded: 0..16384
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

template <class Layout> void check() {
  Kokkos::View<long **, Layout> v("v", 200, 100);
  Kokkos::parallel_for("fill", Kokkos::MDRangePolicy({0, 0}, {200, 100}),
                       [=](int i, int j) { v(i, j) = i * j; });
  Kokkos::resize(v, 300, 100);
  Kokkos::resize(v, 300, 50);
  long sum = 0;
  Kokkos::parallel_reduce(
      "sum", Kokkos::MDRangePolicy({0, 0}, {300, 50}),
      [=](int i, int j, long &s) { s += v(i, j); }, sum);
  expect_equal("sum", sum, 19900 * 1225);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<Kokkos::LayoutRight>();
  check<Kokkos::LayoutLeft>();
}
