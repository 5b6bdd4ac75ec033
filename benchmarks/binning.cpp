// Move points, count them into bins with atomics, and compact those in one
// region with a scan. Size: points.
#include "harness.hpp"

struct Binning {
  int n, bins = 1024;
  Vector position, velocity;
  Kokkos::View<int *> counts, selected;
  double total = 0;

  explicit Binning(int points)
      : n(points), position(noisy_vector("position", n, 1)),
        velocity(noisy_vector("velocity", n, 2)), counts("counts", bins),
        selected("selected", n) {}

  void step() {
    Kokkos::parallel_for(
        "move", n, KOKKOS_CLASS_LAMBDA(int i) {
          const double moved = position(i) + velocity(i) / 64;
          position(i) = moved - Kokkos::floor(moved);
        });
    Kokkos::deep_copy(counts, 0);
    Kokkos::parallel_for(
        "count", n, KOKKOS_CLASS_LAMBDA(int i) {
          Kokkos::atomic_inc(&counts(int(position(i) * bins)));
        });
    int kept = 0;
    Kokkos::parallel_scan(
        "select", n,
        KOKKOS_CLASS_LAMBDA(int i, int &next, bool final) {
          if (position(i) >= 0.25)
            return;
          if (final)
            selected(next) = i;
          ++next;
        },
        kept);
    total += kept;
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", n,
        KOKKOS_CLASS_LAMBDA(int i, double &s) {
          s +=
              noise(i) * (double(selected(i)) / n + (i < bins ? counts(i) : 0));
        },
        sum);
    return total + sum;
  }
};

int main(int argc, char **argv) { return run<Binning>("binning", argc, argv); }
