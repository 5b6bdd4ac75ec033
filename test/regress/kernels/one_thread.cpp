// With one thread, a kernel is offloaded only if order is proved not to matter.
// threads: 1
// device: stencil rows dot largest both counted mirror
// host: prefix=serial-order shifted=serial-order tiles=serial-order
// host: cursor=serial-order last=serial-order max_as_sum=serial-order
// host: overlap=serial-order late_overlap=serial-order
// host: store=serial-order exchange=serial-order
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: env OMP_NUM_THREADS=1 KOKKOS_CLANG_TARGET=sim %t 2>&1 | FileCheck %s
// CHECK: 'prefix' at one_thread.cpp:{{.*}} stays on the CPU: {{.*}}KOKKOS_CLANG_ASSUME=parallel
// CHECK-NOT: stays on the CPU
#include <Kokkos_Core.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 3000;
  const Kokkos::RangePolicy<> inner(1, n - 1);
  const Kokkos::View<long *> a("a", n), b("b", n);
  const Kokkos::View<long **> m("m", 50, 60);
  const Kokkos::View<long> count("count");
  Kokkos::deep_copy(a, 1);

  Kokkos::parallel_for("stencil", inner,
                       [=](int i) { b(i) = a(i - 1) + a(i + 1); });
  Kokkos::parallel_for("rows", 50, [=](int i) {
    for (int j = 0; j < m.extent_int(1); ++j)
      m(i, j) += j;
  });
  Kokkos::parallel_for("counted", n,
                       [=](int i) { Kokkos::atomic_add(&count(), b(i)); });
  expect_equal("counted", count(), 2 * (n - 2));
  long dot = 0, most = 0;
  double half = 0;
  Kokkos::parallel_reduce(
      "dot", n, [=](int i, long &s) { s += a(i) * b(i); }, dot);
  expect_equal("dot", dot, 2 * (n - 2));
  Kokkos::parallel_reduce(
      "largest", n,
      [=](int i, long &s) {
        if (b(i) > s)
          s = b(i);
      },
      Kokkos::Max<long>(most));
  expect_equal("largest", most, 2);
  Kokkos::parallel_reduce(
      "both", n, [=](int i, long &s, double &h) { s += i, h += 0.5 * a(i); },
      dot, half);
  expect_equal("both", half, n / 2);

  Kokkos::parallel_for("prefix", inner, [=](int i) { a(i) += a(i - 1); });
  expect_equal("prefix", a(n - 2), n - 1);
  const auto later = Kokkos::subview(a, Kokkos::pair(1, n));
  Kokkos::parallel_for("shifted", n - 1, [=](int i) { later(i) = a(i) + 2; });
  expect_equal("shifted", a(n - 1), 2 * n - 1);

  // Ghost columns from their mirror images, over a flattened range.
  const int depth = argc + 1, pitch = 30 * argc;
  const auto mirror = [&](const char *label, int from) {
    Kokkos::parallel_for(label, 100 * depth, [=](int i) {
      const int row = i / depth * pitch, column = i % depth;
      a(row + column) = a(row + from - column);
    });
  };
  mirror("mirror", 2 * depth - 1);
  expect_equal("mirror", a(pitch), 2 * (pitch + 3) + 1);
  mirror("overlap", depth - 1);
  expect_equal("overlap", a(pitch + 1), 2 * (pitch + 2) + 1);
  Kokkos::parallel_for("late_overlap", 1001 * argc,
                       [=](int i) { a(i % (500 * depth)) = i; });
  expect_equal("late_overlap", a(0), 1000);

  Kokkos::parallel_for("store", n,
                       [=](long i) { Kokkos::atomic_store(&count(), i); });
  expect_equal("store", count(), n - 1);
  Kokkos::parallel_for("exchange", n, [=](long i) {
    (void)Kokkos::atomic_exchange(&count(), -i);
  });
  expect_equal("exchange", count(), 1 - n);

  count() = 0;
  Kokkos::parallel_for(
      "tiles", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {4, 4}, {2, 2}),
      [=](int i, int j) { m(i, j) = count()++; });
  expect_equal("second row of the first tile", m(1, 0), 2);
  expect_equal("second tile", m(0, 2), 4);

  long result = 0;
  Kokkos::parallel_reduce(
      "cursor", n, [=](int i, long &s) { b(i) = s++; }, result);
  expect_equal("cursor", b(n - 1), n - 1);
  Kokkos::parallel_reduce("last", n, [=](int i, long &s) { s = b(i); }, result);
  expect_equal("last", result, n - 1);
  Kokkos::parallel_reduce(
      "max_as_sum", n, [=](int i, long &s) { s = Kokkos::max(s, b(i)); },
      result);
  expect_equal("max_as_sum", result, n - 1);
}
