// A kernel sees a global, or a local captured by reference, as it was at the launch: not its first value,
// and not a later one.
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int step = 1;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 4000;
  Kokkos::View<long *> a("a", n), b("b", n);

  for (int round = 0; round < 5; ++round) {
    Kokkos::parallel_for(
        "add_global", n, KOKKOS_LAMBDA(int i) { a(i) += step; });
    step *= 10;
  }
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), 11111, i);

  long factor = 2;
  for (int round = 0; round < 3; ++round) {
    Kokkos::parallel_for("add_local", n, [&](int i) { b(i) += factor * i; });
    factor *= 10;
  }
  long picked = -1;
  Kokkos::parallel_for("write_local", n, [&](int i) {
    if (i == 1234)
      picked = b(i);
  });
  expect_equal("local written by a kernel", picked, 222 * 1234);
  for (int i = 0; i < n; ++i)
    expect_equal("b", b(i), 222 * i, i);
}
