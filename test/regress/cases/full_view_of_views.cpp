// A kernel reaches inner Views that it never captured, and follows an inner View that is replaced between launches.
// device: add_to_all
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Inner = Kokkos::View<int *>;

void add_to_all(const Kokkos::View<Inner *> &outer, int length, int amount) {
  Kokkos::parallel_for(
      "add_to_all", length, KOKKOS_LAMBDA(int i) {
        for (int k = 0; k < outer.extent_int(0); ++k)
          outer(k)(i) += amount;
      });
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int count = 4, length = 3000;
  Kokkos::View<Inner *> outer(
      Kokkos::view_alloc("outer", Kokkos::SequentialHostInit), count);
  for (int k = 0; k < count; ++k) {
    outer(k) = Inner("inner", length);
    for (int i = 0; i < length; ++i)
      outer(k)(i) = k * i;
  }
  add_to_all(outer, length, 1);

  const Inner retired = outer(2), fresh("fresh", length);
  for (int i = 0; i < length; ++i)
    fresh(i) = -i;
  outer(2) = fresh;
  add_to_all(outer, length, 10);

  for (int i = 0; i < length; ++i) {
    expect_equal("retired", retired(i), 2 * i + 1, i);
    expect_equal("fresh", fresh(i), 10 - i, i);
    for (const int k : {0, 1, 3})
      expect_equal("inner", outer(k)(i), k * i + 11, k * length + i);
  }
}
