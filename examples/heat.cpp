// Heat diffusing in a square plate whose edges are held at zero.
// Usage: heat [cells along an edge] [steps]

#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <utility>

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = argc > 1 ? std::stoi(argv[1]) : 2048;
  const int steps = argc > 2 ? std::stoi(argv[2]) : 500;
  const double rate = 0.2;
  const double angle = std::numbers::pi / (n + 1);

  Kokkos::View<double **> now("now", n + 2, n + 2);
  Kokkos::View<double **> next("next", n + 2, n + 2);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> plate({1, 1}, {n + 1, n + 1});

  Kokkos::parallel_for(
      "warm", plate, KOKKOS_LAMBDA(int i, int j) {
        now(i, j) = Kokkos::sin(angle * i) * Kokkos::sin(angle * j);
      });
  Kokkos::fence();

  const Kokkos::Timer timer;
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "diffuse", plate, KOKKOS_LAMBDA(int i, int j) {
          const double around =
              now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1);
          next(i, j) = now(i, j) + rate * (around - 4 * now(i, j));
        });
    std::swap(now, next);
  }
  double heat = 0;
  Kokkos::parallel_reduce(
      "total", plate,
      KOKKOS_LAMBDA(int i, int j, double &sum) { sum += now(i, j); }, heat);
  const double seconds = timer.seconds();

  // A sine wave keeps its shape, and each step scales it by the same factor.
  const double decay = 1 - 4 * rate * (1 - std::cos(angle));
  const double exact =
      std::pow(decay, steps) / std::pow(std::tan(angle / 2), 2);
  const bool right = std::abs(heat - exact) <= 1e-9 * exact;
  std::printf("%d x %d cells, %d steps in %.3f s: heat %.6f, exact %.6f (%s)\n",
              n, n, steps, seconds, heat, exact, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
