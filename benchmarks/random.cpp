// Random walks. A step is one number from fill_random and three that the walker
// draws from the pool. Size: walkers, at least 16,384.
#include "harness.hpp"

#include <Kokkos_Random.hpp>

struct Random {
  int n, draws = 0;
  Vector position, kick;
  Kokkos::Random_XorShift64_Pool<> pool{2718};

  explicit Random(int walkers)
      : n(walkers), position("position", n), kick("kick", n) {}

  void step() {
    Kokkos::fill_random(kick, pool, -1.0, 1.0);
    Kokkos::parallel_for(
        "walk", n, KOKKOS_CLASS_LAMBDA(int i) {
          auto generator = pool.get_state();
          double move = kick(i);
          for (int k = 0; k < 3; ++k)
            move += generator.drand(-1.0, 1.0);
          pool.free_state(generator);
          position(i) += move;
        });
    draws += 4;
  }

  // The mean product of walkers that are `lag` apart, over the variance that
  // independent draws give: 1 at lag 0, and otherwise 0.
  double correlation(int lag) const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", n,
        KOKKOS_CLASS_LAMBDA(int i, double &s) {
          s += position(i) * position((i + lag) % n);
        },
        sum);
    return sum / n / (draws / 3.0);
  }

  // Streams differ between toolchains, so each statistic is rounded far beyond
  // its noise. The result is 5 unless streams are biased, repeat or are shared.
  double checksum() const {
    double sum = Kokkos::round(5 * correlation(0));
    for (int lag = 1; lag < n; lag *= 2)
      sum += 100 * Kokkos::abs(Kokkos::round(5 * correlation(lag)));
    return sum;
  }
};

int main(int argc, char **argv) { return run<Random>("random", argc, argv); }
