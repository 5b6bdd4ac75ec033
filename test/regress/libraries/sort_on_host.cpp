// What needs the host is left to std::sort, and to one thread.
// host: Kokkos::sort=host-comparison
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

#include <omp.h>
#include <string>

static bool by_text(int a, int b) {
  expect_equal("in parallel", omp_in_parallel(), 0);
  return std::to_string(a) < std::to_string(b);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check_sort(random_view<int>(500), [](int a, int b) { return by_text(a, b); });
  check_sort(random_view<int>(500),
             [calls = 0](int a, int b) mutable { return ++calls && a < b; });
  const Kokkos::View<int[2]> scratch("scratch");
  check_sort(random_view<int>(500), [=](int a, int b) {
    scratch(a & 1) = a;
    scratch(~a & 1) = b;
    return scratch(a & 1) < scratch(~a & 1);
  });
  long calls = 0;
  check_sort(random_view<int>(500),
             [&](int a, int b) { return ++calls && a < b; });
  check_sort(generated<std::string>(
      500, [] { return std::to_string(random_bits()); }));
}
