// 1-D gas dynamics with a local Lax-Friedrichs flux, one kernel per formula and
// scratch Views made in each step. Size: cells, periodic.
#include "harness.hpp"

struct Euler {
  using State = Kokkos::View<double *[3]>;
  int n;
  double gamma = 1.4;
  State q;

  explicit Euler(int cells) : n(cells), q("q", n) { fill(); }

  void fill() {
    Kokkos::parallel_for(
        "fill", n, KOKKOS_CLASS_LAMBDA(int i) {
          q(i, 0) = 1 + 0.2 * noise(i);
          q(i, 1) = 0.3;
          q(i, 2) = 2.5 + 0.2 * noise(i + n);
        });
  }
  void step() {
    Vector velocity("velocity", n), pressure("pressure", n), speed("speed", n);
    State flux("flux", n), face("face", n);
    Kokkos::parallel_for(
        "velocity", n,
        KOKKOS_CLASS_LAMBDA(int i) { velocity(i) = q(i, 1) / q(i, 0); });
    Kokkos::parallel_for(
        "pressure", n, KOKKOS_CLASS_LAMBDA(int i) {
          pressure(i) = (gamma - 1) * (q(i, 2) - 0.5 * q(i, 1) * velocity(i));
        });
    Kokkos::parallel_for(
        "speed", n, KOKKOS_CLASS_LAMBDA(int i) {
          speed(i) = Kokkos::abs(velocity(i)) +
                     Kokkos::sqrt(gamma * pressure(i) / q(i, 0));
        });
    double fastest = 0;
    Kokkos::parallel_reduce(
        "fastest", n,
        KOKKOS_LAMBDA(int i, double &m) { m = Kokkos::max(m, speed(i)); },
        Kokkos::Max<double>(fastest));
    Kokkos::parallel_for(
        "flux", n, KOKKOS_CLASS_LAMBDA(int i) {
          flux(i, 0) = q(i, 1);
          flux(i, 1) = q(i, 1) * velocity(i) + pressure(i);
          flux(i, 2) = (q(i, 2) + pressure(i)) * velocity(i);
        });
    Kokkos::parallel_for(
        "face", n, KOKKOS_CLASS_LAMBDA(int i) {
          const int right = i + 1 < n ? i + 1 : 0;
          const double s = Kokkos::max(speed(i), speed(right));
          for (int v = 0; v < 3; ++v)
            face(i, v) = 0.5 * (flux(i, v) + flux(right, v) -
                                s * (q(right, v) - q(i, v)));
        });
    const double ratio = 0.4 / fastest;
    Kokkos::parallel_for(
        "update", n, KOKKOS_CLASS_LAMBDA(int i) {
          const int left = i > 0 ? i - 1 : n - 1;
          for (int v = 0; v < 3; ++v)
            q(i, v) -= ratio * (face(i, v) - face(left, v));
        });
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", n,
        KOKKOS_CLASS_LAMBDA(int i, double &s) {
          s += (q(i, 0) + q(i, 1) + q(i, 2)) * (1 + noise(i));
        },
        sum);
    return sum;
  }
};

int main(int argc, char **argv) { return run<Euler>("euler", argc, argv); }
