// A three-point average into a second array, then a copy back. Size: elements.
#include "harness.hpp"

struct Smooth {
  Vector a, b;
  explicit Smooth(int n) : a(noisy_vector("a", n, 1)), b("b", n) {}

  void step() {
    const int n = a.extent_int(0);
    for (int sweep = 0; sweep < 4; ++sweep) {
      Kokkos::parallel_for(
          "average", n, KOKKOS_CLASS_LAMBDA(int i) {
            b(i) = ((i > 0 ? a(i - 1) : 0.0) + a(i) +
                    (i < n - 1 ? a(i + 1) : 0.0)) /
                   3.0;
          });
      Kokkos::parallel_for(
          "copy", n, KOKKOS_CLASS_LAMBDA(int i) { a(i) = b(i); });
    }
  }
  double checksum() const { return weighted_sum(a); }
};

int main(int argc, char **argv) { return run<Smooth>("smooth", argc, argv); }
