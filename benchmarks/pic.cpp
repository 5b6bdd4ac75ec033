// A Langmuir wave in a warm plasma by 1-D electrostatic particle-in-cell, in
// units of the plasma frequency and Debye length. Size: electrons, periodic.
#include "harness.hpp"

// The two nodes around a particle, and the right one's share of it.
struct Shape {
  int left, right;
  double share;
};

KOKKOS_INLINE_FUNCTION Shape linear_shape(double x, double dx, int cells) {
  const int cell = int(x / dx);
  return {.left = cell % cells,
          .right = (cell + 1) % cells,
          .share = x / dx - cell};
}

struct Pic {
  int n, cells, steps = 0;
  // The run lasts a few plasma periods, too short for orbits to diverge.
  double dx = 0.5, dt = 0.05, length, weight;
  Vector x, v, particle_field, rho, face_field, field;
  double energies = 0;

  explicit Pic(int particles)
      : n(particles), cells(std::max(n / 64, 1)), length(cells * dx),
        weight(length / n), x("x", n), v("v", n),
        particle_field("particle_field", n), rho("rho", cells),
        face_field("face_field", cells), field("field", cells) {
    load();
  }

  void load() {
    constexpr double two_pi = 2 * Kokkos::numbers::pi;
    Kokkos::parallel_for(
        "load", n, KOKKOS_CLASS_LAMBDA(int p) {
          x(p) = (p + 0.5) * length / n;
          const double thermal = Kokkos::sqrt(-2 * Kokkos::log(1 - noise(p))) *
                                 Kokkos::cos(two_pi * noise(p + n));
          v(p) = thermal + 0.1 * Kokkos::sin(two_pi * x(p) / 32);
        });
  }
  void deposit() {
    // The ions are a fixed, neutralizing background.
    Kokkos::deep_copy(rho, 1.0);
    Kokkos::parallel_for(
        "deposit", n, KOKKOS_CLASS_LAMBDA(int p) {
          const Shape s = linear_shape(x(p), dx, cells);
          Kokkos::atomic_add(&rho(s.left), -weight / dx * (1 - s.share));
          Kokkos::atomic_add(&rho(s.right), -weight / dx * s.share);
        });
  }
  void solve_field() {
    Kokkos::parallel_scan(
        "gauss", cells, KOKKOS_CLASS_LAMBDA(int i, double &charge, bool final) {
          charge += rho(i) * dx;
          if (final)
            face_field(i) = charge;
        });
    // A periodic potential leaves no mean field.
    double total = 0;
    Kokkos::parallel_reduce(
        "mean_field", cells,
        KOKKOS_CLASS_LAMBDA(int i, double &s) { s += face_field(i); }, total);
    const double mean = total / cells;
    Kokkos::parallel_for(
        "node_field", cells, KOKKOS_CLASS_LAMBDA(int i) {
          const int left = i > 0 ? i - 1 : cells - 1;
          field(i) = 0.5 * (face_field(left) + face_field(i)) - mean;
        });
  }
  void gather() {
    Kokkos::parallel_for(
        "gather", n, KOKKOS_CLASS_LAMBDA(int p) {
          const Shape s = linear_shape(x(p), dx, cells);
          particle_field(p) =
              (1 - s.share) * field(s.left) + s.share * field(s.right);
        });
  }
  void push() {
    Kokkos::parallel_for(
        "accelerate", n,
        KOKKOS_CLASS_LAMBDA(int p) { v(p) -= dt * particle_field(p); });
    Kokkos::parallel_for(
        "move", n, KOKKOS_CLASS_LAMBDA(int p) { x(p) += dt * v(p); });
    Kokkos::parallel_for(
        "wrap", n, KOKKOS_CLASS_LAMBDA(int p) {
          if (x(p) < 0)
            x(p) += length;
          else if (x(p) >= length)
            x(p) -= length;
        });
  }
  double energy() const {
    double kinetic = 0, electric = 0;
    Kokkos::parallel_reduce(
        "kinetic", n,
        KOKKOS_CLASS_LAMBDA(int p, double &s) {
          s += 0.5 * weight * v(p) * v(p);
        },
        kinetic);
    Kokkos::parallel_reduce(
        "electric", cells,
        KOKKOS_CLASS_LAMBDA(int i, double &s) {
          s += 0.5 * dx * field(i) * field(i);
        },
        electric);
    return kinetic + electric;
  }
  void step() {
    deposit();
    solve_field();
    gather();
    push();
    if (++steps % 10 == 0)
      energies += energy();
  }
  // Positions are left out because they jump at the periodic boundary.
  double checksum() const { return energies + weighted_sum(v); }
};

int main(int argc, char **argv) { return run<Pic>("pic", argc, argv); }
