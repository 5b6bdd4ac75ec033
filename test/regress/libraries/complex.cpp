// Kokkos::complex has its arithmetic, functions and sums on the device.
// device: sum
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

template <class T> void check(double tolerance) {
  using Complex = Kokkos::complex<T>;
  auto term = [](int i) {
    const Complex z(T(i) / 100, 1);
    return z * z / (z + 1) + Kokkos::exp(-z) + Kokkos::sqrt(z) + Kokkos::abs(z);
  };
  Complex got, want;
  Kokkos::parallel_reduce(
      "sum", 300, [=](int i, Complex &s) { s += term(i); }, got);
  for (int i = 0; i < 300; ++i)
    want += term(i);
  expect_near("error", Kokkos::abs(got / want - 1), 0, tolerance);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<float>(1e-5);
  check<double>(1e-13);
}
