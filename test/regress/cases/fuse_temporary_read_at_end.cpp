// A View that only carries values from one kernel to the next, round after round, holds the last of them at the end.
// device: stage consume
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 2500, rounds = 250;
  Kokkos::View<double *> x("x", n), staged("staged", n);
  for (int i = 0; i < n; ++i)
    x(i) = i;

  for (int round = 0; round < rounds; ++round) {
    Kokkos::parallel_for(
        "stage", n, KOKKOS_LAMBDA(int i) { staged(i) = 2 * x(i) + 6; });
    Kokkos::parallel_for(
        "consume", n, KOKKOS_LAMBDA(int i) { x(i) = staged(i) / 2; });
  }

  // Each round adds three to x. The temporary is looked at only after x has been.
  for (int i = 0; i < n; ++i)
    expect_equal("x", x(i), i + 3 * rounds, i);
  for (int i = 0; i < n; ++i)
    expect_equal("staged", staged(i), 2 * (i + 3 * rounds), i);
}
