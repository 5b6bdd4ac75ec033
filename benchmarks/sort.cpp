// Sort fresh random reals, then sort points by a fresh random cell number.
// Size: keys.
#include "harness.hpp"

#include <Kokkos_Sort.hpp>

struct Sort {
  int n;
  Vector reals;
  Kokkos::View<unsigned *> cells;
  Kokkos::View<int *> points;
  std::uint64_t round = 0;

  explicit Sort(int keys)
      : n(keys), reals("reals", n), cells("cells", n), points("points", n) {}

  void step() {
    ++round;
    Kokkos::parallel_for(
        "refill", n, KOKKOS_CLASS_LAMBDA(int i) {
          reals(i) = noise(i + (round << 40)) - 0.5;
          // No two are equal, since the order of equal keys is not specified.
          unsigned cell = (i + unsigned(round)) * 0x9E3779B1u;
          cell = (cell ^ (cell >> 15)) * 0x85EBCA6Bu;
          cells(i) = cell ^ (cell >> 13);
          points(i) = i;
        });
    Kokkos::sort(reals);
    Kokkos::Experimental::sort_by_key(Kokkos::DefaultExecutionSpace(), cells,
                                      points);
  }
  double checksum() const {
    double sum = 0;
    Kokkos::parallel_reduce(
        "checksum", n,
        KOKKOS_CLASS_LAMBDA(int i, double &s) {
          s += noise(i) *
               (reals(i) + cells(i) * 0x1p-32 + double(points(i)) / n);
        },
        sum);
    return sum;
  }
};

int main(int argc, char **argv) { return run<Sort>("sort", argc, argv); }
