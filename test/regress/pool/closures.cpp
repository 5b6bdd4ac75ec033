// What the pool's optimiser leaves to the host's own code.
// closure: in_order tiles duplicated nested
// pool: plain
// threads: 1
// RUN: %cxx -O2 %s -o %t && %run-case --targets cpu %s %t
#include "check.hpp"
#include "loops.hpp"

#include <Kokkos_ScatterView.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 100;
  const Vector v("v", n), sums("sums", 1), chain("chain", 5000);
  const Plane a = wavy(Plane("a", n, n)), b("b", n, n);
  const Kokkos::Experimental::ScatterView<double *> scatter(sums);
  Kokkos::View<Vector *> views("views", 1);
  views(0) = v;
  repeat([&] {
    Kokkos::parallel_for("plain", n, [=](int i) { v(i) = 1; });
    Kokkos::parallel_for("in_order", n - 1, [=](int i) { v(i + 1) += v(i); });
    Kokkos::parallel_for("tiles", Square({0, 0}, {n, n}, {8, 8}),
                         [=](int i, int j) { b(i, j) = a(j, i); });
    Kokkos::parallel_for("duplicated", n,
                         [=](int) { scatter.access()(0) += 1; });
    Kokkos::parallel_for("nested", n, [=](int i) { views(0)(i) *= 2; });
    expect_equal("v", v(n - 1), 2 * n);
    // A scan takes its entry, and still keeps its order.
    Kokkos::deep_copy(chain, 1);
    Kokkos::parallel_scan("chain", chain.size() - 1,
                          [=](int i, int &count, bool final) {
                            ++count;
                            if (final)
                              chain(count) += chain(i);
                          });
    expect_equal("chain", chain(chain.size() - 1), chain.size());
  });
  Kokkos::Experimental::contribute(sums, scatter);
  expect_equal("sums", sums(0), 12 * n);
  expect_equal("b", b(1, 2), a(2, 1));
  views(0) = {};
}
