// The stack, globals and small heap blocks are copied to and from the device.
// device: stack global small_vector unmanaged flag
// host: unbounded=unguarded-memory aliased=unguarded-memory
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <vector>

int histogram[16];

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 100;
  const Kokkos::View<int *> order("order", n);
  for (int i = 0; i < n; ++i)
    order(i) = i * 37 % n;

  double local[n] = {};
  Kokkos::parallel_for("stack", n, [&](int i) { local[order(i)] = i; });
  expect_equal("stack", local[37], 1);
  Kokkos::parallel_for("global", n, [=](int i) {
    Kokkos::atomic_inc(&histogram[order(i) / 10]);
  });
  expect_equal("global", histogram[9], 10);

  std::vector<float> small(n, 1);
  Kokkos::parallel_for("small_vector", n, [&](int i) { small[i] += local[i]; });
  expect_equal("small vector", small[37], 2);
  const Kokkos::View<float **, Kokkos::MemoryUnmanaged> square(small.data(), 10,
                                                               10);
  Kokkos::parallel_for("unmanaged", Kokkos::MDRangePolicy({0, 0}, {10, 10}),
                       [=](int i, int j) { square(i, j) = i - j; });
  expect_equal("unmanaged", small[37], -4);
  bool found = false;
  Kokkos::parallel_for("flag", n, [&](int i) {
    if (order(i) == 74)
      found = true;
  });
  expect_equal("flag", found, true);

  Kokkos::parallel_for("unbounded", n, [order, data = small.data()](int i) {
    data[order(i)] = i;
  });
  expect_equal("unbounded", small[37], 1);
  int value = 1, *const same = argc > 9 ? histogram : &value;
  Kokkos::parallel_for("aliased", 1, [&value, same, order](int) {
    *same = 5;
    order(0) = value;
  });
  expect_equal("aliased", order(0), 5);
}
