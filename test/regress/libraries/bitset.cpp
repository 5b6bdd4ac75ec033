// Kernels set, reset and test the bits of a Bitset.
// device: set reset test
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Bitset.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 6006;
  Kokkos::Bitset<> bits(n);
  Kokkos::parallel_for("set", n / 2, [=](int i) { bits.set(2 * i); });
  Kokkos::parallel_for("reset", n / 3, [=](int i) { bits.reset(3 * i); });
  int found = 0;
  Kokkos::parallel_reduce(
      "test", n, [=](int i, int &s) { s += bits.test(i); }, found);
  expect_equal("found", found, n / 3);
  expect_equal("count", bits.count(), n / 3u);
  bits.set();
  expect_equal("all", bits.count(), unsigned(n));
}
