// Move particles, and deposit their charge on a periodic grid through a default
// ScatterView. Size: particles, about 16 for each cell.
#include "harness.hpp"

#include <Kokkos_ScatterView.hpp>

struct Scatter {
  int n, side;
  Vector x, y, charge;
  Kokkos::Experimental::ScatterView<double *> deposits;

  explicit Scatter(int particles)
      : n(particles), side(1 + int(Kokkos::sqrt(n / 16.0))),
        x(noisy_vector("x", n, 1)), y(noisy_vector("y", n, 2)),
        charge("charge", std::size_t(side) * side), deposits(charge) {}

  void step() {
    Kokkos::deep_copy(charge, 0.0);
    deposits.reset_except(charge);
    Kokkos::parallel_for(
        "deposit", n, KOKKOS_CLASS_LAMBDA(int p) {
          const double moved = x(p) + y(p) / 64;
          x(p) = moved - Kokkos::floor(moved);
          const int i = int(x(p) * side), j = int(y(p) * side);
          const double u = x(p) * side - i, v = y(p) * side - j;
          const int right = (i + 1) % side, up = (j + 1) % side;
          auto cell = deposits.access();
          cell(j * side + i) += (1 - u) * (1 - v);
          cell(j * side + right) += u * (1 - v);
          cell(up * side + i) += (1 - u) * v;
          cell(up * side + right) += u * v;
        });
    Kokkos::Experimental::contribute(charge, deposits);
  }
  double checksum() const { return weighted_sum(charge); }
};

int main(int argc, char **argv) { return run<Scatter>("scatter", argc, argv); }
