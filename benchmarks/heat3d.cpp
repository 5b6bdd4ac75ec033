// Explicit 3-D diffusion on MDRangePolicy: rate, update, largest change. Size:
// cells along one edge.
#include "harness.hpp"

struct Heat {
  using Field = Kokkos::View<double ***>;
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;
  int n;
  Field u, rate;
  double changes = 0;

  explicit Heat(int edge)
      : n(edge), u("u", n + 2, n + 2, n + 2),
        rate("rate", n + 2, n + 2, n + 2) {
    fill();
  }

  Box interior() const { return Box({1, 1, 1}, {n + 1, n + 1, n + 1}); }
  void fill() {
    Kokkos::parallel_for(
        "fill", interior(), KOKKOS_CLASS_LAMBDA(int i, int j, int k) {
          u(i, j, k) = noise((std::uint64_t(i) * n + j) * n + k);
        });
  }
  void step() {
    Kokkos::parallel_for(
        "rate", interior(), KOKKOS_CLASS_LAMBDA(int i, int j, int k) {
          rate(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                          u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) -
                          6 * u(i, j, k);
        });
    Kokkos::parallel_for(
        "update", interior(), KOKKOS_CLASS_LAMBDA(int i, int j, int k) {
          u(i, j, k) += 0.1 * rate(i, j, k);
        });
    double largest = 0;
    Kokkos::parallel_reduce(
        "largest", interior(),
        KOKKOS_CLASS_LAMBDA(int i, int j, int k, double &m) {
          m = Kokkos::max(m, Kokkos::abs(rate(i, j, k)));
        },
        Kokkos::Max<double>(largest));
    changes += largest;
  }
  double checksum() const { return changes; }
};

int main(int argc, char **argv) { return run<Heat>("heat3d", argc, argv); }
