// The host and kernels take turns on one View with no fence and no mirror. Each sees what the other last wrote,
// through the View and through a pointer taken before the first launch.
// device: increment add_index sum
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <vector>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 10007;
  Kokkos::View<long *> a("a", n);
  long *const raw = a.data();
  std::vector<long> want(n);

  for (int i = 0; i < n; ++i)
    a(i) = 3 * i;
  Kokkos::parallel_for("increment", n, KOKKOS_LAMBDA(int i) { a(i)++; });
  for (int i = 0; i < n; ++i)
    want[i] = 3 * i + 1;
  for (int i = 0; i < n; ++i)
    expect_equal("incremented", a(i), want[i], i);

  for (int round = 0; round < 12; ++round) {
    const int spot = round * 811;
    raw[spot] = want[spot] = -round;
    Kokkos::parallel_for("add_index", n, KOKKOS_LAMBDA(int i) { a(i) += i; });
    for (int i = 0; i < n; ++i)
      want[i] += i;
    expect_equal("read through the pointer", raw[n - 1 - spot],
                 want[n - 1 - spot], round);
  }

  raw[0] = want[0] = 77;
  long sum = -1, want_sum = 0;
  Kokkos::parallel_reduce(
      "sum", n, KOKKOS_LAMBDA(int i, long &partial) { partial += a(i); }, sum);
  for (long value : want)
    want_sum += value;
  expect_equal("sum", sum, want_sum);
  for (int i = 0; i < n; ++i)
    expect_equal("final", raw[i], want[i], i);
}
