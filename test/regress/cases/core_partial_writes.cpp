// A kernel that stores to a View and never reads it may still leave elements unwritten; those keep their values.
// device: write_some write_middle write_even
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

constexpr int n = 6000;

Kokkos::View<int *> filled_on_host(const char *name) {
  Kokkos::View<int *> view(name, n);
  for (int i = 0; i < n; ++i)
    view(i) = 100 + i;
  return view;
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const auto some = filled_on_host("some"), middle = filled_on_host("middle"),
             even = filled_on_host("even");

  Kokkos::parallel_for(
      "write_some", n, KOKKOS_LAMBDA(int i) {
        if (i % 7 == 3)
          some(i) = -1;
      });
  Kokkos::parallel_for(
      "write_middle", Kokkos::RangePolicy<>(1, n - 1),
      KOKKOS_LAMBDA(int i) { middle(i) = -2; });
  Kokkos::parallel_for(
      "write_even", n / 2, KOKKOS_LAMBDA(int i) { even(2 * i) = -3; });

  for (int i = 0; i < n; ++i) {
    expect_equal("some", some(i), i % 7 == 3 ? -1 : 100 + i, i);
    expect_equal("middle", middle(i), i > 0 && i < n - 1 ? -2 : 100 + i, i);
    expect_equal("even", even(i), i % 2 == 0 ? -3 : 100 + i, i);
  }
}
