// std::complex multiplies and divides as on the host, infinities included.
// device: arithmetic
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <complex>

#include "check.hpp"

template <class T> void expect_close(const char *what, T got, T want, int i) {
  using Limits = std::numeric_limits<T>;
  if (std::isfinite(want))
    expect_near(what, got, want,
                4 * Limits::epsilon() * std::abs(want) + Limits::min(), i);
  else if (!std::isnan(got) || !std::isnan(want))
    expect_equal(what, got, want, i);
}

template <class T> void check(T large) {
  using Limits = std::numeric_limits<T>;
  const T parts[] = {
      0, 3, -0.5, large, 1 / large, -Limits::infinity(), Limits::quiet_NaN()};
  const int n = 7 * 7 * 7 * 7;
  const Kokkos::View<std::complex<T> *[4]> z("z", n);
  for (int i = 0; i < n; ++i) {
    z(i, 0) = {parts[i % 7], parts[i / 7 % 7]};
    z(i, 1) = {parts[i / 49 % 7], parts[i / 343]};
  }
  Kokkos::parallel_for("arithmetic", n, [=](int i) {
    z(i, 2) = z(i, 0) * z(i, 1);
    z(i, 3) = z(i, 0) / z(i, 1);
  });
  for (int i = 0; i < n; ++i) {
    const std::complex<T> times = z(i, 0) * z(i, 1), over = z(i, 0) / z(i, 1);
    expect_close("real product", z(i, 2).real(), times.real(), i);
    expect_close("imaginary product", z(i, 2).imag(), times.imag(), i);
    expect_close("real quotient", z(i, 3).real(), over.real(), i);
    expect_close("imaginary quotient", z(i, 3).imag(), over.imag(), i);
  }
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<float>(0x1p70F);
  check<double>(0x1p600);
}
