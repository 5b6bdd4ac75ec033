// Each built-in reducer starts from its own identity, not from zero or from what the result held before,
// and an empty range gives that identity.
// device: smallest largest where_smallest product all_positive
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <limits>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 5003;
  Kokkos::View<int *> a("a", n);
  for (int i = 0; i < n; ++i)
    a(i) = 50 + i * 37 % 1000;
  a(4321) = 9;

  int smallest = -5, largest = 5;
  Kokkos::parallel_reduce(
      "smallest", n, KOKKOS_LAMBDA(int i, int &m) { m = Kokkos::min(m, a(i)); },
      Kokkos::Min<int>(smallest));
  Kokkos::parallel_reduce(
      "largest", n, KOKKOS_LAMBDA(int i, int &m) { m = Kokkos::max(m, -a(i)); },
      Kokkos::Max<int>(largest));
  expect_equal("smallest", smallest, 9);
  expect_equal("largest of the negated", largest, -9);

  using MinLoc = Kokkos::MinLoc<int, int>;
  MinLoc::value_type where;
  Kokkos::parallel_reduce(
      "where_smallest", n,
      KOKKOS_LAMBDA(int i, MinLoc::value_type &best) {
        if (a(i) < best.val)
          best.val = a(i), best.loc = i;
      },
      MinLoc(where));
  expect_equal("place of the smallest", where.loc, 4321);

  double product = 0;
  Kokkos::parallel_reduce(
      "product", n,
      KOKKOS_LAMBDA(int i, double &p) { p *= i % 500 == 0 ? -2 : 1; },
      Kokkos::Prod<double>(product));
  expect_equal("product", product, -2048.0);

  bool positive = false;
  Kokkos::parallel_reduce(
      "all_positive", n,
      KOKKOS_LAMBDA(int i, bool &all) { all = all && a(i) > 0; },
      Kokkos::LAnd<bool>(positive));
  expect_equal("all positive", positive, true);

  Kokkos::parallel_reduce(
      "smallest_of_none", 0,
      KOKKOS_LAMBDA(int i, int &m) { m = Kokkos::min(m, a(i)); },
      Kokkos::Min<int>(smallest));
  expect_equal("smallest of none", smallest, std::numeric_limits<int>::max());
  Kokkos::View<int> sum("sum");
  sum() = 123;
  Kokkos::parallel_reduce(
      "sum_of_none", 0, KOKKOS_LAMBDA(int i, int &s) { s += a(i); }, sum);
  expect_equal("sum of none", sum(), 0);
}
