// A tool sees what it sees on stock Kokkos, but for the OpenMP back end's own
// scratch memory, which we do not need.
// RUN: %cxx -O2 -fkokkos-targets=none %s -o %t.stock && %t.stock \
// RUN:   | grep -v 'unlabeled\|scratch_mem' > %t.expected
// RUN: %cxx -O2 %s -o %t
// RUN: %on-sim %t | diff %t.expected -
// RUN: env KOKKOS_CLANG_TARGET=cpu %t | diff %t.expected -
// RUN: FileCheck %s < %t.expected
// CHECK: allocate Host a 8000
// CHECK: for fill
// CHECK: scan offsets
#include <Kokkos_Core.hpp>

#include <cstdio>

static void listen() {
  using namespace Kokkos::Tools::Experimental;
  using Kokkos::Tools::SpaceHandle;
#define BEGIN(what)                                                            \
  [](const char *label, uint32_t device, uint64_t *) {                         \
    std::printf(what " %s %x\n", label, device);                               \
  }
#define DATA(what)                                                             \
  [](SpaceHandle space, const char *label, const void *, uint64_t bytes) {     \
    std::printf(what " %s %s %lu\n", space.name, label, bytes);                \
  }
  const auto end = [](uint64_t) { std::puts("end"); };
  set_begin_parallel_for_callback(BEGIN("for"));
  set_begin_parallel_reduce_callback(BEGIN("reduce"));
  set_begin_parallel_scan_callback(BEGIN("scan"));
  set_begin_fence_callback(BEGIN("fence"));
  set_end_parallel_for_callback(end);
  set_end_parallel_reduce_callback(end);
  set_end_parallel_scan_callback(end);
  set_end_fence_callback(end);
  set_allocate_data_callback(DATA("allocate"));
  set_deallocate_data_callback(DATA("free"));
  set_begin_deep_copy_callback(
      [](SpaceHandle, const char *to, const void *, SpaceHandle,
         const char *from, const void *,
         uint64_t bytes) { std::printf("copy %s %s %lu\n", to, from, bytes); });
}

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  listen();
  {
    Kokkos::View<double *> a("a", 1000), b("b", 1000);
    Kokkos::parallel_for("fill", 1000, [=](int i) { a(i) = i; });
    Kokkos::deep_copy(b, a);
    Kokkos::deep_copy(a, 2.0);
    Kokkos::deep_copy(a, 0.0);
    double sum = 0;
    Kokkos::parallel_reduce(
        "sum", Kokkos::MDRangePolicy({0, 0}, {10, 10}),
        [=](int i, int, double &s) { s += b(i); }, sum);
    Kokkos::parallel_scan(
        "offsets", 1000, [=](int i, double &s, bool) { s += b(i); }, sum);
    using Teams = Kokkos::TeamPolicy<>;
    Kokkos::parallel_for(
        "teams", Teams(4, 1),
        [=](const Teams::member_type &team) { a(team.league_rank()) = 1; });
    Kokkos::resize(b, 2000);
    Kokkos::kokkos_free(Kokkos::kokkos_malloc("raw", 64));
    Kokkos::fence("the user's");
  }
  Kokkos::Tools::Experimental::pause_tools();
}
