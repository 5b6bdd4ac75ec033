// Pointers in memory lead the device to the right data, and keep their host values.
// device: in_closure structs store_pointers follow_stored list iterators
// host: relink=indirect-pointer
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Vector = Kokkos::View<long *>;

struct Row {
  long *data;
  long sum;
};

struct Link {
  const Link *next;
  long value;
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int count = 40, n = 700;
  Kokkos::Array<Vector, count> views;
  const Kokkos::View<Row *> rows("rows", count);
  for (int k = 0; k < count; ++k)
    rows(k).data = (views[k] = Vector("view", k % 2 ? n : 9)).data();

  Kokkos::parallel_for("in_closure", 9 * count,
                       [=](int i) { views[i / 9](i % 9) = i / 9; });
  Kokkos::parallel_for("structs", count, [=](int k) {
    for (int i = 0; i < 9; ++i)
      rows(k).sum += rows(k).data[i]++;
  });
  for (int k = 0; k < count; ++k)
    expect_equal("structs", rows(k).sum + views[k](8), 10 * k + 1, k);

  const Vector a("a", n);
  Kokkos::parallel_for("store_pointers", count,
                       [=](int k) { rows(k).data = &a(2 * k); });
  Kokkos::parallel_for("follow_stored", count,
                       [=](int k) { *rows(k).data = k; });
  expect_equal("stored pointer", rows(7).data - a.data(), 14);
  expect_equal("through it", a(14), 7);
  Kokkos::parallel_for("relink", count, [=](int k) {
    rows(k).data = &a(count * 2 + k);
    if (k < argc)
      rows((k + count) % count).data[0] = -1;
  });
  expect_equal("relinked", a(count * 2), -1);

  const Link third{nullptr, 100}, second{&third, 20}, first{&second, 3};
  long sum = 0;
  Kokkos::parallel_reduce(
      "list", n,
      [head = &first](int, long &s) {
        for (const Link *at = head; at; at = at->next)
          s += at->value;
      },
      sum);
  expect_equal("list", sum, 123 * n);

  const long *const begin = a.data(), *const end = begin + 2 * count;
  Kokkos::parallel_reduce(
      "iterators", 3,
      [=](int, long &s) {
        for (const long *at = begin; at != end; ++at)
          s += *at;
      },
      sum);
  expect_equal("iterators", sum, 3 * count * (count - 1) / 2);
}
