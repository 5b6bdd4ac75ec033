// A GPU would round to nearest, whatever the program has asked for.
// device: nearest
// host: upward=rounding-mode
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <cfenv>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  constexpr int n = 1000;
  const Kokkos::View<double *> up("up", n), near("near", n);
  Kokkos::deep_copy(up, 1);
  Kokkos::deep_copy(near, 1);
  std::fesetround(FE_UPWARD);
  Kokkos::parallel_for("upward", n, [=](int i) { up(i) /= 3; });
  std::fesetround(FE_TONEAREST);
  Kokkos::parallel_for("nearest", n, [=](int i) { near(i) /= 3; });
  for (int i = 0; i < n; ++i)
    expect_equal("rounded up", up(i) > near(i), true, i);
}
