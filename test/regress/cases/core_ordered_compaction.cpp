// With one thread a kernel runs its iterations in order, so a plain counter is enough to compact a list.
// device: fill
// threads: 1
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <vector>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  expect_equal("threads", Kokkos::DefaultExecutionSpace().concurrency(), 1);
  const int n = 20000;
  Kokkos::View<int *> a("a", n), kept("kept", n);
  Kokkos::View<int> count("count");

  Kokkos::parallel_for("fill", n, KOKKOS_LAMBDA(int i) { a(i) = i * 31 % 17; });
  Kokkos::parallel_for(
      "compact", n, KOKKOS_LAMBDA(int i) {
        if (a(i) < 5)
          kept(count()++) = i;
      });

  std::vector<int> want;
  for (int i = 0; i < n; ++i)
    if (i * 31 % 17 < 5)
      want.push_back(i);
  expect_equal("count", count(), std::ssize(want));
  for (int k = 0; k < count(); ++k)
    expect_equal("kept", kept(k), want[k], k);
}
