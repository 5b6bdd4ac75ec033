// One streaming kernel, fenced after every launch. Size: elements.
#include "harness.hpp"

struct Triad {
  Vector a, b, c;
  explicit Triad(int n)
      : a("a", n), b(noisy_vector("b", n, 1)), c(noisy_vector("c", n, 2)) {}

  void step() {
    Kokkos::parallel_for(
        "triad", a.extent(0),
        KOKKOS_CLASS_LAMBDA(int i) { a(i) = b(i) + 0.4 * c(i); });
    Kokkos::fence();
    std::swap(a, b);
  }
  double checksum() const { return weighted_sum(b); }
};

int main(int argc, char **argv) { return run<Triad>("triad", argc, argv); }
