// Iterations with loops of their own run side by side, each summing in its order.
// pool: rows nearest+weighted select
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: %cxx -O2 -ffp-contract=fast -flto %s -o %t && %run-case %s %t
// RUN: %cxx -O2 -fkokkos-targets=cpu %s -o %t && %run-case --targets cpu %s %t
#include "check.hpp"
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1003, m = 45;
  const Plane a = wavy(Plane("a", n, m));
  const Vector x = wavy(Vector("x", m)), y("y", n), least("least", n),
               kept("kept", n);
  repeat([&] {
    Kokkos::parallel_for("rows", n, [=](int i) {
      for (int k = 0; k < m; ++k) {
        const double term = a(i, k) * x(k);
        y(i) = std::fma(y(i), 0.5, term);
        if (term > 3)
          y(i) = y(i) * term - std::exp(x(k)) * 0.1;
      }
    });
    Kokkos::fence();
    Kokkos::parallel_for("nearest", n, [=](int i) {
      double best = 9;
      for (int k = 0; k < m; ++k)
        best = std::fmin(best, std::abs(a(i, k) - x(k) * y(i) * 0.01));
      least(i) = best;
    });
    double total = 0;
    Kokkos::parallel_reduce(
        "weighted", n,
        [=](int i, double &sum) {
          const double part = least(i) * y(i);
          sum += part;
        },
        total);
    int count = 0;
    Kokkos::parallel_scan(
        "select", n,
        [=](int i, int &next, bool final) {
          if (a(i, 0) > 1.2)
            return;
          if (final)
            kept(next) = y(i);
          ++next;
        },
        count);
    std::printf("%a\n", total);
    int seen = 0;
    for (int i = 0; i < n; ++i)
      if (a(i, 0) <= 1.2)
        expect_equal("kept", kept(seen++), y(i), i);
    expect_equal("count", count, seen);
  });
  show(y, least, kept);
}
