// A captured scalar that has held one value for 150 rounds may still change, and so may the length of the range.
// device: scale accumulate
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <vector>

#include "check.hpp"

constexpr int n = 2048, rounds = 260;
constexpr long prime = 1000003;

long factor_in(int round) { return round < 150 || round >= 180 ? 1 : 7; }
int length_in(int round) { return round < 220 ? 1024 : 1024 + round; }

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  Kokkos::View<long *> a("a", n), total("total", n);
  std::vector<long> want_a(n), want_total(n);
  for (int i = 0; i < n; ++i)
    a(i) = want_a[i] = i + 1;

  for (int round = 0; round < rounds; ++round) {
    const long factor = factor_in(round);
    const int length = length_in(round);
    Kokkos::parallel_for(
        "scale", length,
        KOKKOS_LAMBDA(int i) { a(i) = (factor * a(i) + 1) % prime; });
    Kokkos::parallel_for(
        "accumulate", length, KOKKOS_LAMBDA(int i) { total(i) += a(i); });
  }

  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < length_in(round); ++i) {
      want_a[i] = (factor_in(round) * want_a[i] + 1) % prime;
      want_total[i] += want_a[i];
    }
  for (int i = 0; i < n; ++i) {
    expect_equal("a", a(i), want_a[i], i);
    expect_equal("total", total(i), want_total[i], i);
  }
}
