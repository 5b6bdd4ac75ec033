// Overlapping subviews and an unmanaged View share one allocation: a write through any is seen through all.
// device: add_front triple_back add_row_number
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <vector>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 9000, rows = 50, columns = 70, offset = 2501;
  Kokkos::View<int *> whole("whole", n);
  const auto front = Kokkos::subview(whole, Kokkos::pair(0, 6000));
  const auto back = Kokkos::subview(whole, Kokkos::pair(3000, n));
  Kokkos::View<int **, Kokkos::MemoryUnmanaged> grid(whole.data() + offset,
                                                     rows, columns);
  std::vector<int> want(n);
  for (int i = 0; i < n; ++i)
    whole(i) = want[i] = i;

  Kokkos::parallel_for(
      "add_front", front.extent(0), KOKKOS_LAMBDA(int i) { front(i) += 5; });
  for (int i = 0; i < 6000; ++i)
    want[i] += 5;

  Kokkos::parallel_for(
      "triple_back", back.extent(0), KOKKOS_LAMBDA(int i) { back(i) *= 3; });
  for (int i = 3000; i < n; ++i)
    want[i] *= 3;
  expect_equal("front after a write to back", front(4000), want[4000]);

  back(10) = want[3010] = -8;
  Kokkos::parallel_for(
      "add_row_number",
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {rows, columns}),
      KOKKOS_LAMBDA(int r, int c) { grid(r, c) += r; });
  for (int k = 0; k < rows * columns; ++k)
    want[offset + k] += k / columns;

  for (int i = 0; i < n; ++i)
    expect_equal("whole", whole(i), want[i], i);
}
