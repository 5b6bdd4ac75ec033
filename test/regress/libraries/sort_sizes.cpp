// Tiles that are empty, partial, full and many; digits in which all keys agree.
// device: Kokkos::sort
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  Kokkos::sort(Kokkos::View<unsigned *>());
  for (int n : {0, 1, 2, 33, 769, 6143, 6144, 6145, 45000})
    check_sort(random_view<unsigned>(n));
  for (unsigned mask : {0x0U, 0xFFU, 0xFF00U, 0x80000001U, 0xFFFFFF00U})
    check_sort(
        generated<unsigned>(7000, [=] { return ~(random_bits() & mask); }));
}
