// Kernels insert, find and erase the keys of an UnorderedMap.
// device: insert erase find
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_UnorderedMap.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 2000;
  Kokkos::UnorderedMap<int, long> map(2 * n);
  int inserted = 0;
  Kokkos::parallel_reduce(
      "insert", 3 * n,
      [=](int i, int &s) { s += map.insert(i / 3 * 7, i / 3).success(); },
      inserted);
  expect_equal("inserted", inserted, n);
  map.rehash(8 * n);

  map.begin_erase();
  Kokkos::parallel_for("erase", n / 2, [=](int i) { map.erase(i * 14); });
  map.end_erase();
  expect_equal("size", map.size(), n / 2u);

  long sum = 0;
  Kokkos::parallel_reduce(
      "find", 7 * n,
      [=](int key, long &s) {
        if (const auto at = map.find(key); map.valid_at(at))
          s += map.value_at(at);
      },
      sum);
  expect_equal("sum", sum, n * n / 4);
}
