// An MDRange visits each cell of its box once and no other, whether its lower bounds are positive or negative.
// device: centred_square centred_sum inner_box
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

template <unsigned rank>
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<rank>, Kokkos::IndexType<int>>;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);

  Kokkos::View<int **> plane("plane", 50, 50);
  const Box<2> square({-20, -7}, {13, 24});
  Kokkos::parallel_for(
      "centred_square", square, KOKKOS_LAMBDA(int i, int j) {
        plane(i + 25, j + 25) += 10000 + 100 * i + j;
      });
  long sum = 0, want_sum = 0;
  Kokkos::parallel_reduce(
      "centred_sum", square,
      KOKKOS_LAMBDA(int i, int j, long &s) { s += i * j + i; }, sum);
  for (int i = -25; i < 25; ++i)
    for (int j = -25; j < 25; ++j) {
      const bool inside = i >= -20 && i < 13 && j >= -7 && j < 24;
      if (inside)
        want_sum += i * j + i;
      expect_equal("plane", plane(i + 25, j + 25),
                   inside ? 10000 + 100 * i + j : 0, (i + 25) * 50 + j + 25);
    }
  expect_equal("sum", sum, want_sum);

  Kokkos::View<int ****> visits("visits", 6, 7, 8, 9);
  Kokkos::parallel_for(
      "inner_box", Box<4>({1, 2, 0, 3}, {6, 5, 7, 8}),
      KOKKOS_LAMBDA(int i, int j, int k, int l) { visits(i, j, k, l)++; });
  for (int cell = 0; cell < 6 * 7 * 8 * 9; ++cell) {
    const int i = cell / 504, j = cell / 72 % 7, k = cell / 9 % 8, l = cell % 9;
    const bool inside = i >= 1 && j >= 2 && j < 5 && k < 7 && l >= 3 && l < 8;
    expect_equal("visits", visits(i, j, k, l), inside ? 1 : 0, cell);
  }
}
