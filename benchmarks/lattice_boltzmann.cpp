// Decaying vortices in a channel with a sliding lid, by D2Q9 lattice Boltzmann
// with BGK collisions. Size: cells along one edge, periodic in x.
#include "harness.hpp"

struct LatticeBoltzmann {
  static constexpr int Q = 9;
  using Field = Kokkos::View<double **>;
  using Populations = Kokkos::View<double **[Q]>;
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
  Kokkos::Array<int, Q> cx = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  Kokkos::Array<int, Q> cy = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  Kokkos::Array<int, Q> opposite = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  Kokkos::Array<double, Q> weight = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                                     1. / 36, 1. / 36, 1. / 36, 1. / 36};
  int n, steps = 0;
  double tau = 0.8, lid_speed = 0.05;
  Populations f, f_eq, f_post;
  Field rho, ux, uy;
  double energies = 0;

  explicit LatticeBoltzmann(int edge)
      : n(edge), f("f", n, n), f_eq("f_eq", n, n), f_post("f_post", n, n),
        rho("rho", n, n), ux("ux", n, n), uy("uy", n, n) {
    fill();
    equilibrium();
    Kokkos::deep_copy(f, f_eq);
  }

  Box cells() const { return Box({0, 0}, {n, n}); }
  void fill() {
    const double k = 2 * Kokkos::numbers::pi / n;
    Kokkos::parallel_for(
        "fill", cells(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          const double x = k * (i + 0.5), y = k * (j + 0.5);
          rho(i, j) = 1 + 0.01 * noise(std::uint64_t(i) * n + j);
          ux(i, j) = 0.04 * Kokkos::sin(x) * Kokkos::cos(y);
          uy(i, j) = -0.04 * Kokkos::cos(x) * Kokkos::sin(y);
        });
  }
  void moments() {
    Kokkos::parallel_for(
        "moments", cells(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          double mass = 0, px = 0, py = 0;
          for (int q = 0; q < Q; ++q) {
            mass += f(i, j, q);
            px += cx[q] * f(i, j, q);
            py += cy[q] * f(i, j, q);
          }
          rho(i, j) = mass;
          ux(i, j) = px / mass;
          uy(i, j) = py / mass;
        });
  }
  void equilibrium() {
    Kokkos::parallel_for(
        "equilibrium", cells(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          const double u2 = ux(i, j) * ux(i, j) + uy(i, j) * uy(i, j);
          for (int q = 0; q < Q; ++q) {
            const double cu = cx[q] * ux(i, j) + cy[q] * uy(i, j);
            f_eq(i, j, q) =
                weight[q] * rho(i, j) * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * u2);
          }
        });
  }
  void collide() {
    Kokkos::parallel_for(
        "collide", cells(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          for (int q = 0; q < Q; ++q)
            f_post(i, j, q) = f(i, j, q) - (f(i, j, q) - f_eq(i, j, q)) / tau;
        });
  }
  void stream() {
    Kokkos::parallel_for(
        "stream", cells(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          for (int q = 0; q < Q; ++q) {
            const int from_i = (i - cx[q] + n) % n, from_j = j - cy[q];
            if (from_j >= 0 && from_j < n)
              f(i, j, q) = f_post(from_i, from_j, q);
          }
        });
  }
  // Supplies the populations that would have streamed in from beyond a wall.
  void bounce_back() {
    Kokkos::parallel_for(
        "walls", n, KOKKOS_CLASS_LAMBDA(int i) {
          for (int q = 0; q < Q; ++q) {
            if (cy[q] > 0)
              f(i, 0, q) = f_post(i, 0, opposite[q]);
            else if (cy[q] < 0)
              f(i, n - 1, q) =
                  f_post(i, n - 1, opposite[q]) +
                  6 * weight[q] * rho(i, n - 1) * cx[q] * lid_speed;
          }
        });
  }
  double kinetic_energy() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "energy", cells(),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &s) {
          s += 0.5 * rho(i, j) * (ux(i, j) * ux(i, j) + uy(i, j) * uy(i, j));
        },
        sum);
    return sum;
  }
  void step() {
    moments();
    equilibrium();
    collide();
    stream();
    bounce_back();
    if (++steps % 20 == 0)
      energies += kinetic_energy();
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", cells(),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &s) {
          s += (ux(i, j) + 2 * uy(i, j)) * noise(std::uint64_t(i) * n + j);
        },
        sum);
    return energies + sum;
  }
};

int main(int argc, char **argv) {
  return run<LatticeBoltzmann>("lattice_boltzmann", argc, argv);
}
