// A sort changes only the elements of its View.
// device: Kokkos::sort Kokkos::sort_by_key
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const auto all = random_view<int>(3000);
  auto want = elements(all);
  std::sort(want.begin() + 1001, want.begin() + 2100);
  Kokkos::sort(Kokkos::subview(all, Kokkos::pair(1001, 2100)));
  expect_elements("part", all, want);

  const Kokkos::View<int *[3]> table(all.data(), 1000);
  const auto column = [&](int j) {
    return Kokkos::subview(table, Kokkos::ALL, j);
  };
  want = elements(column(1));
  check_sort(column(2));
  check_sort_by_key(column(0), column(2), [](int key) { return ~key; });
  expect_elements("between", column(1), want);

  const Kokkos::View<int[4]> fixed("fixed");
  fixed(1) = -1;
  check_sort(fixed);
}
