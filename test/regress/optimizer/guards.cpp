// Integers and ranges become constants, and may change all the same; a kernel
// gets only so many versions.
// device: step
// versions: step
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: rm -rf %t.d && env KOKKOS_CLANG_TARGET=sim KOKKOS_CLANG_OPTIMIZE=now KOKKOS_CLANG_CACHE=%t.d %t
// RUN: ls %t.d/llvmcache-* | count 17
#include "check.hpp"
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1024;
  const Kokkos::View<int *> a("a", n);
  std::vector<int> expected(n);
  for (int phase = 1; phase <= 40; ++phase)
    repeat([&] {
      Kokkos::parallel_for("step", n - phase,
                           [=](int i) { a(i) += i % phase; });
      for (int i = 0; i < n - phase; ++i)
        expected[i] += i % phase;
    });
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), expected[i], i);
}
