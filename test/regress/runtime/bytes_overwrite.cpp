// Nothing goes up for what a kernel overwrites, but for the pages at its ends.
// device: interleaved box backwards middle
// uploaded: 8192
// downloaded: 16384
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <algorithm>

template <class View> View spoiled(const View &view) {
  std::fill_n(view.data(), view.size(), -1);
  return view;
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 10001;
  const auto q = spoiled(Kokkos::View<double *[3]>("q", n));
  const auto m = spoiled(Kokkos::View<float **>("m", 102, 203));
  const auto r = spoiled(Kokkos::View<double *>("r", n));
  const auto s = spoiled(Kokkos::View<double *>("s", n));
  Kokkos::parallel_for("interleaved", n, [=](int i) {
    for (int k = 0; k < 3; ++k)
      q(i, k) = i + k;
  });
  Kokkos::parallel_for(
      "box", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {102, 203}),
      [=](int i, int j) { m(i, j) = i - j; });
  Kokkos::parallel_for("backwards", n, [=](int i) { r(n - 1 - i) = i; });
  Kokkos::parallel_for("middle", Kokkos::RangePolicy<>(100, 9000),
                       [=](int i) { s(i) = i; });
  expect_equal("q", q(5000, 2), 5002);
  expect_equal("m", m(50, 7), 43);
  expect_equal("r", r(0), n - 1);
  expect_equal("s", s(99) + s(100) + s(9999), 98);
}
