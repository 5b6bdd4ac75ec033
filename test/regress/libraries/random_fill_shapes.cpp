// fill_random gives the same elements whatever the layout, and no others.
// device: Kokkos::fill_random
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_Random.hpp>
#include <set>

#include "check.hpp"

template <class View> void fill(const View &v) {
  Kokkos::fill_random(v, Kokkos::Random_XorShift64_Pool<>(3), 1, 1L << 60);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<long *[3]> right("right", 300);
  const Kokkos::View<long **, Kokkos::LayoutLeft> left("left", 300, 3);
  const Kokkos::View<long ***> wide("wide", 300, 3, 2);
  const Kokkos::DynRankView<long> dynamic("dynamic", 300, 3);
  const Kokkos::View<long> scalar("scalar");
  fill(right);
  fill(left);
  fill(Kokkos::subview(wide, Kokkos::ALL, Kokkos::ALL, 1));
  fill(dynamic);
  fill(scalar);
  fill(Kokkos::View<long **>("empty", 5, 0));

  std::set<long> seen{0};
  for (int i = 0; i < 300; ++i)
    for (int j = 0; j < 3; ++j) {
      seen.insert(right(i, j));
      expect_equal("left", left(i, j), right(i, j), i);
      expect_equal("dynamic", dynamic(i, j), right(i, j), i);
      expect_equal("strided", wide(i, j, 1), right(i, j), i);
      expect_equal("between", wide(i, j, 0), 0, i);
    }
  expect_equal("distinct", seen.size(), 901U);
  expect_equal("scalar", scalar() > 0, true);
}
