// Contended additions of each type are gathered in shared memory.
// device: move count
// versions: move+count
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include "check.hpp"
#include "loops.hpp"

template <class T> void count_into(int bins) {
  const int n = 9000;
  const Kokkos::View<int *> place("place", n);
  const Kokkos::View<T *> counts("counts", bins);
  repeat([&] {
    Kokkos::parallel_for("move", n, [=](int i) { place(i) = i % bins; });
    Kokkos::parallel_for("count", n, [=](int i) {
      Kokkos::atomic_add(&counts(place(i)), T{3});
      Kokkos::atomic_sub(&counts(bins - 1 - place(i)), T{1});
    });
  });
  const int expected = 12 * 2 * (n / bins);
  for (int bin = 0; bin < bins; ++bin)
    expect_equal("counts", counts(bin), static_cast<T>(expected), bin);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  count_into<int>(1000);
  count_into<long>(1);
  count_into<float>(9);
  count_into<double>(600);
}
