// A kernel that reads its neighbours' elements sees all that the previous kernel wrote, however often the pair repeats.
// device: produce blend
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <vector>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 3001, rounds = 300;
  const long prime = 1000003;
  Kokkos::View<long *> a("a", n), b("b", n);
  std::vector<long> want_a(n), want_b(n);
  for (int i = 0; i < n; ++i)
    a(i) = want_a[i] = i * i % prime;

  const Kokkos::RangePolicy<> interior(1, n - 1);
  for (int round = 0; round < rounds; ++round) {
    Kokkos::parallel_for(
        "produce", interior,
        KOKKOS_LAMBDA(int i) { b(i) = (3 * a(i) + 1) % prime; });
    Kokkos::parallel_for(
        "blend", interior,
        KOKKOS_LAMBDA(int i) { a(i) = (b(i - 1) + 2 * b(i + 1)) % prime; });
  }

  for (int round = 0; round < rounds; ++round) {
    for (int i = 1; i < n - 1; ++i)
      want_b[i] = (3 * want_a[i] + 1) % prime;
    for (int i = 1; i < n - 1; ++i)
      want_a[i] = (want_b[i - 1] + 2 * want_b[i + 1]) % prime;
  }
  for (int i = 0; i < n; ++i) {
    expect_equal("a", a(i), want_a[i], i);
    expect_equal("b", b(i), want_b[i], i);
  }
}
