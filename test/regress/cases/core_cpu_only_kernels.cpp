// Kernels that need long double or an OpenMP thread number are right, and share Views with ordinary kernels.
// device: fill double_it
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <omp.h>

#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 5000;
  Kokkos::View<long *> a("a", n);
  Kokkos::parallel_for(
      "fill", n, KOKKOS_LAMBDA(int i) { a(i) = (1L << 60) + i; });

  // These values need 61 bits, so they survive a trip through long double but not through double.
  Kokkos::parallel_for(
      "extended_precision", n, KOKKOS_LAMBDA(int i) {
        const long double wide = static_cast<long double>(a(i)) + 1.0L;
        a(i) = static_cast<long>(wide - 0x1p60L);
      });
  Kokkos::parallel_for("double_it", n, KOKKOS_LAMBDA(int i) { a(i) *= 2; });

  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  Kokkos::View<long *> per_thread("per_thread", threads);
  Kokkos::parallel_for(
      "thread_sums", n,
      KOKKOS_LAMBDA(int i) { per_thread(omp_get_thread_num()) += a(i); });

  long sum = 0;
  for (int t = 0; t < threads; ++t)
    sum += per_thread(t);
  expect_equal("sum over threads", sum, long{n} * (n + 1));
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), 2 * (i + 1), i);
}
