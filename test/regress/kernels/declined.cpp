// What the GPU cannot take is right on the CPU, with a reason at compile time
// and in the profile.
// device: fill
// host: external=external-call wide=unsupported-type thread=thread-id
// host: local=thread-local assembly=unsupported-operation
// host: stores_view=counts-references mutates=writes-capture
// host: row_sums=shared-element
// RUN: %cxx -O2 -Rpass-missed=kokkos %s -o %t 2>&1 | FileCheck %s
// RUN: %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <cstdlib>

using Vector = Kokkos::View<long *>;
thread_local int scratch;

struct Counter {
  mutable int calls = 0;
  void operator()(int) const { ++calls; }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 2000;
  const Vector a("a", n);
  Kokkos::parallel_for("fill", n, [=](int i) { a(i) = i; });
  // CHECK: declined.cpp:[[#@LINE+1]]:{{.*}} 'external' stays on the CPU: {{.*}} (getenv) [external-call]
  Kokkos::parallel_for("external", n,
                       [=](int i) { a(i) += !std::getenv("NOT SET"); });
  // CHECK: 'wide' {{.*}} (long double) [unsupported-type]
  Kokkos::parallel_for("wide", n,
                       [=](int i) { a(i) = a(i) * 1.5L / 1.5L + 1; });
  // CHECK: 'thread' {{.*}} (omp_get_thread_num) [thread-id]
  Kokkos::parallel_for("thread", n,
                       [=](int i) { a(i) += omp_get_thread_num() < 2; });
  // CHECK: 'local' {{.*}} (scratch) [thread-local]
  Kokkos::parallel_for("local", n, [=](int i) { a(i) += scratch + 1; });
  // CHECK: 'assembly' {{.*}} (inline assembly) [unsupported-operation]
  Kokkos::parallel_for("assembly", n, [=](int i) {
    asm volatile("nop");
    ++a(i);
  });
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), i + 5, i);

  const Kokkos::View<Vector *> views(
      Kokkos::view_alloc("views", Kokkos::SequentialHostInit), 3);
  views(0) = a;
  // CHECK: 'stores_view' {{.*}} [counts-references]
  Kokkos::parallel_for("stores_view", 2,
                       [=](int i) { views(i + 1) = views(0); });
  expect_equal("references", a.use_count(), 4);
  // CHECK: 'mutates' {{.*}} [writes-capture]
  Kokkos::parallel_for("mutates", 1, Counter());

  // Stock Kokkos gives a whole row to one thread, so this has no race there.
  const Vector sums("sums", 30);
  Kokkos::parallel_for(
      "row_sums", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {30, 500}),
      [=](int i, int j) { sums(i) += j; });
  for (int i = 0; i < 30; ++i)
    expect_equal("sums", sums(i), 499 * 250, i);
}
