// Times one workload at each size given on the command line.
// Prints a CSV row per size: name, size, first batch (us/step), median batch
// (us/step), checksum.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

using Vector = Kokkos::View<double *>;

// A repeatable value in [0, 1), so that every toolchain sees the same input.
KOKKOS_INLINE_FUNCTION double noise(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15ull;
  key = (key ^ (key >> 31)) * 0xD6E8FEB86659FD93ull;
  return static_cast<double>((key ^ (key >> 32)) >> 11) * 0x1p-53;
}

inline Vector noisy_vector(const char *label, std::int64_t n,
                           std::uint64_t seed) {
  Vector v(label, n);
  Kokkos::parallel_for(
      "fill", n,
      KOKKOS_LAMBDA(std::int64_t i) { v(i) = noise(i + (seed << 40)); });
  return v;
}

// A position-weighted sum of a contiguous rank-1 View: a misplaced value
// changes it.
inline double weighted_sum(Vector v) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "checksum", v.extent(0),
      KOKKOS_LAMBDA(std::int64_t i, double &s) { s += v(i) * (1 + noise(i)); },
      sum);
  return sum;
}

// Workload needs: Workload(int size), void step(), double checksum().
// The step count is fixed, so checksums compare across toolchains.
template <class Workload> int run(const char *name, int argc, char **argv) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int batches = 21;
  constexpr int steps = 20;
  for (int arg = 1; arg < argc; ++arg) {
    const int size = std::atoi(argv[arg]);
    Workload workload(size);
    std::vector<double> us;
    for (int batch = 0; batch < batches; ++batch) {
      Kokkos::fence();
      Kokkos::Timer timer;
      for (int step = 0; step < steps; ++step)
        workload.step();
      Kokkos::fence();
      us.push_back(timer.seconds() * 1e6 / steps);
    }
    const double first = us.front();
    std::ranges::nth_element(us, us.begin() + batches / 2);
    std::printf("%s,%d,%.2f,%.2f,%.12e\n", name, size, first, us[batches / 2],
                workload.checksum());
  }
  return 0;
}
