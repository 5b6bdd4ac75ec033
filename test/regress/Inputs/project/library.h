#pragma once

#include <Kokkos_Core.hpp>

using Vector = Kokkos::View<double *>;

double halved(double x);
Vector make_ramp(int n);

// Whoever includes this first may be a precompiled header.
inline double total(const Vector &v) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "total", v.size(), KOKKOS_LAMBDA(int i, double &s) { s += v(i); }, sum);
  return sum;
}
