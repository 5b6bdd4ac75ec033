// Portable SIMD runs on the device, whatever the host's vector unit.
// device: lanes
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: %cxx -O2 -march=native %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <Kokkos_SIMD.hpp>

#include "check.hpp"

namespace simd = Kokkos::Experimental;

template <class T> void check() {
  using Lanes = simd::simd<T>;
  const int packs = 100, width = Lanes::size();
  const Kokkos::View<Lanes *> v("v", packs);
  const Kokkos::View<T *> sums("sums", packs);
  Kokkos::parallel_for("lanes", packs, [=](int i) {
    const Lanes x([=](std::size_t lane) { return T(i + lane); });
    const Lanes root = Kokkos::sqrt(Kokkos::fma(x, x, Lanes(T(0))));
    v(i) = Kokkos::min(Kokkos::abs(-root), Lanes(T(50)));
    v(i) = simd::condition(x < Lanes(T(10)), Lanes(T(10)), v(i));
    sums(i) = simd::reduce(v(i), std::plus<>());
  });
  for (int i = 0; i < packs; ++i) {
    T want = 0;
    for (int lane = 0; lane < width; ++lane)
      want += Kokkos::clamp(i + lane, 10, 50);
    expect_equal("sums", sums(i), want, i);
  }
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<float>();
  check<double>();
}
