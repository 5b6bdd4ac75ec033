// A closure beyond 4 KiB is deferred and fused like any other.
// device: look_up double
// versions: look_up+double
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  constexpr int n = 5000, entries = 1000, steps = 6;
  const Kokkos::View<double *> a("a", n);
  Kokkos::Array<double, entries> table;
  double extra = 0;
  for (int step = 0; step < steps; ++step) {
    for (int k = 0; k < entries; ++k)
      table[k] = k + step;
    Kokkos::parallel_for("look_up", n,
                         [=](int i) { a(i) += table[i % entries]; });
    Kokkos::parallel_for("double", n, [=](int i) { a(i) *= 2; });
    Kokkos::fence();
    extra = 2 * (extra + step);
  }
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), ((2 << steps) - 2) * (i % entries) + extra, i);
}
