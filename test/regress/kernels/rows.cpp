// A thread's row is loaded in vectors, however it is aligned and however long.
// device: weigh
// RUN: rm -rf %t.d && %cxx -O2 %s -o %t -fkokkos-save-kernels=%t.d && %run-case %s %t
// RUN: grep ld.global.v4.b32 %t.d/rows-weigh.ptx
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  constexpr int n = 1000, width = 23;
  const Kokkos::View<int **> rows("rows", n, width);
  const Kokkos::View<int *> sums("sums", n);
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < width; ++k)
      rows(i, k) = 31 * i + k * k;
  auto weigh = [=](int i) {
    int sum = 0;
    for (int k = 0; k < i % (width + 1); ++k)
      sum += (k + 1) * rows(i, k);
    return sum;
  };
  Kokkos::parallel_for("weigh", n, [=](int i) { sums(i) = weigh(i); });
  for (int i = 0; i < n; ++i)
    expect_equal("sums", sums(i), weigh(i), i);
}
