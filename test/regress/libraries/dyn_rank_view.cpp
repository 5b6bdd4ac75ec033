// Kernels index a DynRankView and its subviews.
// device: fill row
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_DynRankView.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::DynRankView<int> v("v", 50, 4, 3), copy("copy", 50, 4, 3);
  Kokkos::parallel_for("fill", 600,
                       [=](int i) { v(i / 12, i / 3 % 4, i % 3) = i; });
  Kokkos::parallel_for("row", 50, [=](int i) {
    Kokkos::subview(v, i, 0, Kokkos::ALL)(0) += v.rank();
  });
  Kokkos::deep_copy(copy, v);
  for (int i = 0; i < 600; ++i)
    expect_equal("copy", copy[i], i % 12 ? i : i + 3, i);
}
