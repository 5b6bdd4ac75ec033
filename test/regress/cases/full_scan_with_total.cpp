// Exclusive and inclusive scans give every prefix and the total, and the final pass reaches each index once.
// device: exclusive inclusive
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (const int n : {1, 33, 1025, 70001}) {
    Kokkos::View<long *> a("a", n), before("before", n), through("through", n),
        finals("finals", n);
    for (int i = 0; i < n; ++i)
      a(i) = 1 + i % 11;

    long total = -1;
    Kokkos::parallel_scan(
        "exclusive", n,
        KOKKOS_LAMBDA(int i, long &prefix, bool final) {
          if (final)
            before(i) = prefix, finals(i)++;
          prefix += a(i);
        },
        total);
    Kokkos::parallel_scan(
        "inclusive", n, KOKKOS_LAMBDA(int i, long &prefix, bool final) {
          prefix += a(i);
          if (final)
            through(i) = prefix;
        });

    long running = 0;
    for (int i = 0; i < n; ++i) {
      expect_equal("exclusive prefix", before(i), running, i);
      running += 1 + i % 11;
      expect_equal("inclusive prefix", through(i), running, i);
      expect_equal("final passes", finals(i), 1, i);
    }
    expect_equal("total", total, running);
  }
}
