// A five-point stencil on arrays from new[], captured as raw pointers. A CUDA
// kernel cannot reach those, so nvcc gets Views. Size: the side of the square.
#include "harness.hpp"

#include <memory>

#ifdef __CUDACC__
struct Array {
  Vector cells;
  explicit Array(int count) : cells("cells", count) {}
  Vector get() const { return cells; }
};
#else
struct Array : std::unique_ptr<double[]> {
  explicit Array(int count) : unique_ptr(new double[count]) {}
};
#endif

struct HeapStencil {
  int side;
  Array now, next;

  explicit HeapStencil(int n) : side(n), now(n * n), next(n * n) { fill(); }

  void fill() {
    const auto a = now.get(), b = next.get();
    Kokkos::parallel_for(
        "fill", side * side, KOKKOS_LAMBDA(int k) { a[k] = b[k] = noise(k); });
  }

  void step() {
    const int n = side;
    for (int sweep = 0; sweep < 4; ++sweep) {
      const auto from = now.get(), to = next.get();
      Kokkos::parallel_for(
          "relax", Kokkos::RangePolicy<>(n, n * n - n), KOKKOS_LAMBDA(int k) {
            to[k] = 0.2 * (from[k - n] + from[k - 1] + from[k] + from[k + 1] +
                           from[k + n]);
          });
      std::swap(now, next);
    }
  }

  double checksum() const {
    const auto &a = now.get();
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", side * side,
        KOKKOS_LAMBDA(int k, double &s) { s += a[k] * (1 + noise(k)); }, sum);
    return sum;
  }
};

int main(int argc, char **argv) {
  return run<HeapStencil>("heap_stencil", argc, argv);
}
