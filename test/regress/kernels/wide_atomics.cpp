// Atomics too wide for the hardware take a lock, which every kernel shares.
// device: wide
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

struct Triple {
  long a, b, c;
  Triple operator+(const Triple &other) const {
    return {a + other.a, b + other.b, c + other.c};
  }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 60;
  const Kokkos::View<Kokkos::complex<double> *> z("z", 3);
  const Kokkos::View<Triple> triple("triple");
  Kokkos::parallel_for(
      "wide", Kokkos::MDRangePolicy({0, 0}, {n, n}), [=](int i, int) {
        Kokkos::atomic_add(&z(i % 3), Kokkos::complex<double>(1, -2));
        Kokkos::atomic_add(&triple(), Triple{1, 2, 3});
      });
  expect_equal("complex", z(2).imag(), -2 * n * n / 3);
  expect_equal("struct", triple().c, 3 * n * n);
}
