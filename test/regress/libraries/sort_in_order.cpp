// Sorts take their place among kernels, and move nothing to or from the host.
// device: fill Kokkos::sort Kokkos::sort_by_key compare
// uploaded: 0
// downloaded: 0
// RUN: %cxx -O1 %s -o %t && %run-case --seeds 3 %s %t
#include "sorting.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1009;
  const Kokkos::View<int *> a("a", n), b("b", n), c("c", n);
  for (int step = 2; step < 5; ++step) {
    Kokkos::parallel_for("fill", n, [=](int i) { a(i) = i * step % n; });
    Kokkos::parallel_for("fill", n, [=](int i) { b(i) = n - 1 - i; });
    Kokkos::deep_copy(c, a);
    Kokkos::sort(a);
    Kokkos::Experimental::sort_by_key(Kokkos::OpenMP(), b, c);
    int wrong = 0;
    Kokkos::parallel_reduce(
        "compare", n,
        [=](int i, int &count) {
          count += a(i) != i || b(i) != i || c(i) != (n - 1 - i) * step % n;
        },
        wrong);
    expect_equal("wrong", wrong, 0);
  }
}
