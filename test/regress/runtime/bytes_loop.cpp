// A hundred kernels upload each input once, and download only what is read.
// device: step
// uploaded: 262144
// downloaded: 131072
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 16384;
  const Kokkos::View<double *> x("x", n), y("y", n), unread("unread", n);
  for (int i = 0; i < n; ++i)
    x(i) = y(i) = i, unread(i) = -1;
  for (int step = 0; step < 100; ++step)
    Kokkos::parallel_for("step", n, [=](int i) { unread(i) = y(i) += x(i); });
  for (int i = 0; i < n; ++i)
    expect_equal("y", y(i), 101 * x(i), i);
}
