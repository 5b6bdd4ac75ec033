// Ten conjugate-gradient iterations on a 7-point operator in CSR form, written
// with BLAS-like helpers. Size: cells along one edge of the cube.
#include "harness.hpp"

namespace {

using Indices = Kokkos::View<int *>;

struct Matrix {
  Indices offsets, columns;
  Vector values;
};

Matrix laplacian(int edge) {
  const int n = edge * edge * edge;
  Matrix A{Indices("offsets", n + 1), Indices("columns", 7 * n),
           Vector("values", 7 * n)};
  Kokkos::parallel_scan(
      "assemble", n, KOKKOS_LAMBDA(int row, int &next, bool final) {
        const auto put = [&](int column, double value) {
          if (final)
            A.columns(next) = column, A.values(next) = value;
          ++next;
        };
        put(row, 6.0 + noise(row));
        for (int stride = 1; stride < n; stride *= edge) {
          const int position = row / stride % edge;
          if (position > 0)
            put(row - stride, -1.0);
          if (position < edge - 1)
            put(row + stride, -1.0);
        }
        if (final)
          A.offsets(row + 1) = next;
      });
  return A;
}

void spmv(Vector y, const Matrix &A, Vector x) {
  Kokkos::parallel_for(
      "spmv", y.extent(0), KOKKOS_LAMBDA(int row) {
        double sum = 0;
        for (int k = A.offsets(row); k < A.offsets(row + 1); ++k)
          sum += A.values(k) * x(A.columns(k));
        y(row) = sum;
      });
}

void axpby(Vector z, double a, Vector x, double b, Vector y) {
  Kokkos::parallel_for(
      "axpby", z.extent(0),
      KOKKOS_LAMBDA(int i) { z(i) = a * x(i) + b * y(i); });
}

double dot(Vector x, Vector y) {
  double result = 0;
  Kokkos::parallel_reduce(
      "dot", x.extent(0),
      KOKKOS_LAMBDA(int i, double &sum) { sum += x(i) * y(i); }, result);
  return result;
}

} // namespace

struct ConjugateGradient {
  Matrix A;
  Vector b, x, r, p, Ap;

  explicit ConjugateGradient(int edge)
      : A(laplacian(edge)), b(noisy_vector("b", edge * edge * edge, 1)),
        x("x", b.extent(0)), r("r", b.extent(0)), p("p", b.extent(0)),
        Ap("Ap", b.extent(0)) {}

  void step() {
    Kokkos::deep_copy(x, 0.0);
    Kokkos::deep_copy(r, b);
    Kokkos::deep_copy(p, b);
    double rr = dot(r, r);
    for (int iteration = 0; iteration < 10; ++iteration) {
      spmv(Ap, A, p);
      const double alpha = rr / dot(p, Ap);
      axpby(x, 1.0, x, alpha, p);
      axpby(r, 1.0, r, -alpha, Ap);
      const double previous = std::exchange(rr, dot(r, r));
      axpby(p, 1.0, r, rr / previous, p);
    }
  }
  double checksum() const { return weighted_sum(x); }
};

int main(int argc, char **argv) {
  return run<ConjugateGradient>("cg", argc, argv);
}
