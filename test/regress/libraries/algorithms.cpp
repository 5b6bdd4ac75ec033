// The std algorithms, BinSort and execution-space instances stay on the device.
// device: fill first second
// downloaded: 0..20000
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  namespace KE = Kokkos::Experimental;
  using Vector = Kokkos::View<long *>;
  const Kokkos::DefaultExecutionSpace space;
  const long n = 40000;
  const Vector a("a", n), b("b", n);
  Kokkos::parallel_for("fill", n, [=](long i) { a(i) = i * 7919 % n; });

  const auto is_even = [](long x) { return x % 2 == 0; };
  expect_equal("count_if", KE::count_if(space, a, is_even), n / 2);
  expect_equal("copy_if", KE::copy_if(space, a, b, is_even) - KE::begin(b),
               n / 2);
  expect_equal("find", KE::find(space, a, 7919L) - KE::begin(a), 1);
  KE::inclusive_scan(space, a, b);
  expect_equal("max_element", KE::max_element(space, b) - KE::begin(b), n - 1);

  Kokkos::BinSort<Vector, Kokkos::BinOp1D<Vector>> bins(
      a, Kokkos::BinOp1D<Vector>(n / 40, 0, n), true);
  bins.create_permute_vector();
  bins.sort(a);
  expect_equal("is_sorted", KE::is_sorted(space, a), true);

  const auto halves = KE::partition_space(space, 1, 1);
  Kokkos::parallel_for("first", Kokkos::RangePolicy(halves[0], 0, n),
                       [=](long i) { a(i) += 1; });
  Kokkos::parallel_for("second", Kokkos::RangePolicy(halves[1], 0, n),
                       [=](long i) { b(i) = 2; });
  halves[0].fence();
  halves[1].fence();
  expect_equal("transform_reduce", KE::transform_reduce(space, a, b, 0L),
               n * (n + 1));
}
