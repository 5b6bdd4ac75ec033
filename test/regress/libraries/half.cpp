// Half types compute and round on the device as they do on the host.
// device: scale
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

template <class T> void check() {
  const int n = 1000;
  const Kokkos::View<T *> v("v", n);
  auto value = [](int i) { return T(T(float(i) / 7) / T(3) + T(0.25F)); };
  Kokkos::parallel_for("scale", n, [=](int i) { v(i) = value(i); });
  for (int i = 0; i < n; ++i)
    expect_equal("v", float(v(i)), float(value(i)), i);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<Kokkos::Experimental::half_t>();
  check<Kokkos::Experimental::bhalf_t>();
  check<_Float16>();
}
