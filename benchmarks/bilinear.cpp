// y^T A x with one iteration per row and a serial inner loop. Size: rows, and
// columns.
#include "harness.hpp"

struct Bilinear {
  Vector x, y;
  Kokkos::View<double **> A;
  double total = 0;

  explicit Bilinear(int n)
      : x(noisy_vector("x", n, 1)), y(noisy_vector("y", n, 2)), A("A", n, n) {
    fill(n);
  }

  void fill(int n) {
    Kokkos::parallel_for(
        "fill", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}),
        KOKKOS_CLASS_LAMBDA(int j, int i) {
          A(j, i) = noise(std::uint64_t(j) * n + i);
        });
  }
  void step() {
    const int n = x.extent_int(0);
    double result = 0;
    Kokkos::parallel_reduce(
        "yAx", n,
        KOKKOS_CLASS_LAMBDA(int j, double &sum) {
          double row = 0;
          for (int i = 0; i < n; ++i)
            row += A(j, i) * x(i);
          sum += y(j) * row;
        },
        result);
    total += result;
  }
  double checksum() const { return total; }
};

int main(int argc, char **argv) {
  return run<Bilinear>("bilinear", argc, argv);
}
