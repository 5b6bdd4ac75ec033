// Initialisation, fills and copies of data on the device move nothing.
// device: add sum
// uploaded: 0
// downloaded: 8
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 5001;
  const Kokkos::View<double *> total("total", n), copy("copy", n);
  for (int step = 0; step < 10; ++step) {
    const Kokkos::View<double *> zeros("zeros", n), twos("twos", n);
    const Kokkos::View<Kokkos::complex<double> *> made("made", n);
    const Kokkos::View<float *> odd("odd", n);
    Kokkos::deep_copy(twos, 2);
    Kokkos::parallel_for("add", n, [=](int i) {
      total(i) += twos(i) + zeros(i)++ + made(i).real() + odd(i)++;
    });
  }
  Kokkos::deep_copy(copy, total);
  Kokkos::deep_copy(total, 0);
  Kokkos::deep_copy(Kokkos::subview(copy, Kokkos::pair(1, 1001)), 0);
  double sum = 0, first = 0;
  Kokkos::parallel_reduce(
      "sum", n, [=](int i, double &s) { s += copy(i) + total(i); }, sum);
  expect_equal("sum", sum, 20 * (n - 1000));
  Kokkos::deep_copy(first, Kokkos::subview(copy, 0));
  expect_equal("first", first, 20);
}
