// Velocity Verlet on a crystal with Lennard-Jones forces from a neighbour list.
// Size: atoms along one edge.
#include "harness.hpp"

struct Particles {
  using Triples = Kokkos::View<double *[3]>;
  static constexpr double spacing = 1.1;
  int edge, n, neighbour_count = 26;
  double dt = 0.002, cutoff2 = 6.25, box;
  Triples x, v, f;
  Kokkos::View<int **> neighbours;

  explicit Particles(int atoms)
      : edge(atoms), n(edge * edge * edge), box(edge * spacing), x("x", n),
        v("v", n), f("f", n), neighbours("neighbours", n, neighbour_count) {
    fill();
  }

  void fill() {
    Kokkos::parallel_for(
        "fill", n, KOKKOS_CLASS_LAMBDA(int i) {
          const int cell[3] = {i % edge, i / edge % edge, i / edge / edge};
          for (int d = 0; d < 3; ++d)
            x(i, d) = (cell[d] + 0.02 * noise(3 * i + d)) * spacing;
          const auto wrap = [&](int d, int shift) {
            return (cell[d] + shift - 1 + edge) % edge;
          };
          for (int s = 0, k = 0; s < 27; ++s)
            if (s != 13)
              neighbours(i, k++) =
                  wrap(0, s % 3) +
                  edge * (wrap(1, s / 3 % 3) + edge * wrap(2, s / 9));
        });
  }
  void kick() {
    Kokkos::parallel_for(
        "kick", n, KOKKOS_CLASS_LAMBDA(int i) {
          for (int d = 0; d < 3; ++d)
            v(i, d) += 0.5 * dt * f(i, d);
        });
  }
  void step() {
    kick();
    Kokkos::parallel_for(
        "drift", n, KOKKOS_CLASS_LAMBDA(int i) {
          for (int d = 0; d < 3; ++d)
            x(i, d) += dt * v(i, d);
        });
    Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), f, 0.0);
    Kokkos::parallel_for(
        "force", n, KOKKOS_CLASS_LAMBDA(int i) {
          for (int k = 0; k < neighbour_count; ++k) {
            const int j = neighbours(i, k);
            double r[3], r2 = 0;
            for (int d = 0; d < 3; ++d) {
              r[d] = x(i, d) - x(j, d);
              if (r[d] > 0.5 * box)
                r[d] -= box;
              if (r[d] < -0.5 * box)
                r[d] += box;
              r2 += r[d] * r[d];
            }
            if (r2 >= cutoff2)
              continue;
            const double inverse2 = 1 / r2,
                         inverse6 = inverse2 * inverse2 * inverse2;
            for (int d = 0; d < 3; ++d)
              f(i, d) += 24 * inverse6 * (2 * inverse6 - 1) * inverse2 * r[d];
          }
        });
    kick();
  }
  double checksum() const {
    double energy = 0;
    Kokkos::parallel_reduce(
        "kinetic", n,
        KOKKOS_CLASS_LAMBDA(int i, double &e) {
          for (int d = 0; d < 3; ++d)
            e += 0.5 * v(i, d) * v(i, d);
        },
        energy);
    return energy;
  }
};

int main(int argc, char **argv) {
  return run<Particles>("particles", argc, argv);
}
