// A mound of water spreading in a walled basin: 2-D finite volumes, Rusanov
// fluxes and two-stage Runge-Kutta. Size: cells along one edge.
#include "harness.hpp"

constexpr double gravity = 9.81;
enum Component : std::uint8_t { H, HU, HV };
using Conserved = Kokkos::Array<double, 3>;

// `normal` is the momentum component across the face: HU or HV.
KOKKOS_INLINE_FUNCTION double wave_speed(const Conserved &q, int normal) {
  return Kokkos::abs(q[normal] / q[H]) + Kokkos::sqrt(gravity * q[H]);
}

KOKKOS_INLINE_FUNCTION Conserved physical_flux(const Conserved &q, int normal) {
  const double velocity = q[normal] / q[H];
  Conserved flux = {q[normal], q[HU] * velocity, q[HV] * velocity};
  flux[normal] += 0.5 * gravity * q[H] * q[H];
  return flux;
}

KOKKOS_INLINE_FUNCTION Conserved rusanov(const Conserved &left,
                                         const Conserved &right, int normal) {
  const Conserved fl = physical_flux(left, normal);
  const Conserved fr = physical_flux(right, normal);
  const double speed =
      Kokkos::max(wave_speed(left, normal), wave_speed(right, normal));
  Conserved flux{};
  for (int v = 0; v < 3; ++v)
    flux[v] = 0.5 * (fl[v] + fr[v] - speed * (right[v] - left[v]));
  return flux;
}

struct ShallowWater {
  using State = Kokkos::View<double **[3]>;
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
  int n;
  double dx = 1, cfl = 0.4, time = 0;
  State q, q_old, flux_x, flux_y, rate;

  explicit ShallowWater(int edge)
      : n(edge), q("q", n + 2, n + 2), q_old("q_old", n + 2, n + 2),
        flux_x("flux_x", n + 2, n + 2), flux_y("flux_y", n + 2, n + 2),
        rate("rate", n + 2, n + 2) {
    fill();
  }

  Box interior() const { return Box({1, 1}, {n + 1, n + 1}); }
  KOKKOS_INLINE_FUNCTION Conserved cell(int i, int j) const {
    return {q(i, j, H), q(i, j, HU), q(i, j, HV)};
  }
  void fill() {
    Kokkos::parallel_for(
        "fill", interior(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          const double x = (i - 0.5) / n - 0.4, y = (j - 0.5) / n - 0.55;
          q(i, j, H) = 1 + 0.5 * Kokkos::exp(-50 * (x * x + y * y)) +
                       0.01 * noise(std::uint64_t(i) * n + j);
        });
  }
  void fill_ghosts() {
    Kokkos::parallel_for(
        "walls", Kokkos::RangePolicy<>(1, n + 1), KOKKOS_CLASS_LAMBDA(int k) {
          for (int v = 0; v < 3; ++v) {
            const double sign_x = v == HU ? -1 : 1, sign_y = v == HV ? -1 : 1;
            q(0, k, v) = sign_x * q(1, k, v);
            q(n + 1, k, v) = sign_x * q(n, k, v);
            q(k, 0, v) = sign_y * q(k, 1, v);
            q(k, n + 1, v) = sign_y * q(k, n, v);
          }
        });
  }
  double time_step() const {
    double fastest = 0;
    Kokkos::parallel_reduce(
        "cfl", interior(),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &m) {
          m = Kokkos::max(m, wave_speed(cell(i, j), HU));
          m = Kokkos::max(m, wave_speed(cell(i, j), HV));
        },
        Kokkos::Max<double>(fastest));
    return cfl * dx / fastest;
  }
  void compute_rate() {
    fill_ghosts();
    Kokkos::parallel_for(
        "flux_x", Box({0, 1}, {n + 1, n + 1}),
        KOKKOS_CLASS_LAMBDA(int i, int j) {
          const Conserved flux = rusanov(cell(i, j), cell(i + 1, j), HU);
          for (int v = 0; v < 3; ++v)
            flux_x(i, j, v) = flux[v];
        });
    Kokkos::parallel_for(
        "flux_y", Box({1, 0}, {n + 1, n + 1}),
        KOKKOS_CLASS_LAMBDA(int i, int j) {
          const Conserved flux = rusanov(cell(i, j), cell(i, j + 1), HV);
          for (int v = 0; v < 3; ++v)
            flux_y(i, j, v) = flux[v];
        });
    Kokkos::parallel_for(
        "divergence", interior(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          for (int v = 0; v < 3; ++v)
            rate(i, j, v) = (flux_x(i - 1, j, v) - flux_x(i, j, v) +
                             flux_y(i, j - 1, v) - flux_y(i, j, v)) /
                            dx;
        });
  }
  void step() {
    const double dt = time_step();
    Kokkos::deep_copy(q_old, q);
    compute_rate();
    Kokkos::parallel_for(
        "predict", interior(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          for (int v = 0; v < 3; ++v)
            q(i, j, v) = q_old(i, j, v) + dt * rate(i, j, v);
        });
    compute_rate();
    Kokkos::parallel_for(
        "correct", interior(), KOKKOS_CLASS_LAMBDA(int i, int j) {
          for (int v = 0; v < 3; ++v)
            q(i, j, v) =
                0.5 * (q_old(i, j, v) + q(i, j, v) + dt * rate(i, j, v));
        });
    time += dt;
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", interior(),
        KOKKOS_CLASS_LAMBDA(int i, int j, double &s) {
          const Conserved c = cell(i, j);
          s += (c[H] * c[H] + c[HU] * c[HU] + c[HV] * c[HV]) *
               (1 + noise(std::uint64_t(i) * n + j));
        },
        sum);
    return time + sum;
  }
};

int main(int argc, char **argv) {
  return run<ShallowWater>("shallow_water", argc, argv);
}
