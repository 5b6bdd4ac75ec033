// 2-D electromagnetics (TMz) on a Yee grid: a line source, a lossy dielectric
// rod and absorbing boundaries. Size: nodes along one edge.
#include "harness.hpp"

struct Fdtd {
  using Field = Kokkos::View<double **>;
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
  int n, steps = 0;
  double dx = 1, dt = 0.5, omega = 0.3;
  Field ez, ez_old, hx, hy, epsilon, sigma;
  double energies = 0;

  explicit Fdtd(int edge)
      : n(edge), ez("ez", n, n), ez_old("ez_old", n, n), hx("hx", n, n - 1),
        hy("hy", n - 1, n), epsilon("epsilon", n, n), sigma("sigma", n, n) {
    fill();
  }

  void fill() {
    Kokkos::parallel_for(
        "fill", Box({0, 0}, {n, n}), KOKKOS_CLASS_LAMBDA(int i, int j) {
          const int x = i - 2 * n / 3, y = j - n / 2, radius = n / 6;
          const bool in_rod = x * x + y * y < radius * radius;
          epsilon(i, j) = in_rod ? 4 : 1;
          sigma(i, j) = in_rod ? 0.01 : 0;
          // Background noise keeps denormals from forming ahead of the wave.
          ez(i, j) = 0.01 * (noise(std::uint64_t(i) * n + j) - 0.5);
        });
  }
  void update_magnetic() {
    Kokkos::parallel_for(
        "hx", Box({0, 0}, {n, n - 1}), KOKKOS_CLASS_LAMBDA(int i, int j) {
          hx(i, j) -= dt / dx * (ez(i, j + 1) - ez(i, j));
        });
    Kokkos::parallel_for(
        "hy", Box({0, 0}, {n - 1, n}), KOKKOS_CLASS_LAMBDA(int i, int j) {
          hy(i, j) += dt / dx * (ez(i + 1, j) - ez(i, j));
        });
  }
  void update_electric() {
    Kokkos::parallel_for(
        "ez", Box({1, 1}, {n - 1, n - 1}), KOKKOS_CLASS_LAMBDA(int i, int j) {
          const double curl =
              (hy(i, j) - hy(i - 1, j) - hx(i, j) + hx(i, j - 1)) / dx;
          const double loss = 0.5 * dt * sigma(i, j) / epsilon(i, j);
          ez(i, j) = ((1 - loss) * ez_old(i, j) + dt / epsilon(i, j) * curl) /
                     (1 + loss);
        });
  }
  void add_source(double time) {
    const double current = Kokkos::tanh(time / 20) * Kokkos::sin(omega * time);
    Kokkos::parallel_for(
        "source", Kokkos::RangePolicy<>(n / 4, 3 * n / 4),
        KOKKOS_CLASS_LAMBDA(int j) { ez(n / 4, j) -= dt * current; });
  }
  // Mur's first-order condition. No stencil reads the corners.
  void absorb() {
    const double mur = (dt - dx) / (dt + dx);
    const int last = n - 1;
    Kokkos::parallel_for(
        "absorb_x", Kokkos::RangePolicy<>(1, last), KOKKOS_CLASS_LAMBDA(int j) {
          ez(0, j) = ez_old(1, j) + mur * (ez(1, j) - ez_old(0, j));
          ez(last, j) =
              ez_old(last - 1, j) + mur * (ez(last - 1, j) - ez_old(last, j));
        });
    Kokkos::parallel_for(
        "absorb_y", Kokkos::RangePolicy<>(1, last), KOKKOS_CLASS_LAMBDA(int i) {
          ez(i, 0) = ez_old(i, 1) + mur * (ez(i, 1) - ez_old(i, 0));
          ez(i, last) =
              ez_old(i, last - 1) + mur * (ez(i, last - 1) - ez_old(i, last));
        });
  }
  double energy() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "energy", Box({1, 1}, {n - 1, n - 1}),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &s) {
          s += 0.5 * (epsilon(i, j) * ez(i, j) * ez(i, j) +
                      hx(i, j) * hx(i, j) + hy(i, j) * hy(i, j));
        },
        sum);
    return sum * dx * dx;
  }
  void step() {
    Kokkos::deep_copy(ez_old, ez);
    update_magnetic();
    update_electric();
    add_source((steps + 0.5) * dt);
    absorb();
    if (++steps % 10 == 0)
      energies += energy();
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", Box({0, 0}, {n, n}),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &s) {
          s += Kokkos::abs(ez(i, j)) * (1 + noise(std::uint64_t(i) * n + j));
        },
        sum);
    return energies + sum;
  }
};

int main(int argc, char **argv) { return run<Fdtd>("fdtd", argc, argv); }
