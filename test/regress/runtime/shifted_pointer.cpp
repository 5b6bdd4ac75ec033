// A raw pointer may sit outside the View that it is used to reach.
// device: from_one
// host: far=unguarded-memory
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 4096;
  const Kokkos::View<int *> before("before", n), a("a", n);
  int *const one_based = a.data() - 1;
  Kokkos::parallel_for("from_one", Kokkos::RangePolicy<>(1, n + 1),
                       [=](int i) { one_based[i] = i; });
  int *const in_before = before.data();
  const long distance = a.data() - in_before;
  Kokkos::parallel_for("far", n, [=](int i) { in_before[distance + i] += 1; });
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i) + before(i), i + 2, i);
}
