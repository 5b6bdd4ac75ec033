// Kernels index an OffsetView from its own bounds.
// device: fill
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_OffsetView.hpp>

#include "check.hpp"

using Signed = Kokkos::MDRangePolicy<Kokkos::Rank<2>, Kokkos::IndexType<int>>;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::Experimental::OffsetView<int **> v("v", {-40, 40}, {5, 60});
  Kokkos::parallel_for("fill", Signed({-40, 5}, {41, 61}),
                       [=](int i, int j) { v(i, j) = 100 * i + j; });
  for (int i = -40; i <= 40; ++i)
    for (int j = 5; j <= 60; ++j)
      expect_equal("v", v(i, j), 100 * i + j);
}
