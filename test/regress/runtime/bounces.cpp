// The profile names data that keeps going back to the host, and who takes it.
// RUN: %cxx -O2 %s -o %t
// RUN: env KOKKOS_CLANG_TARGET=sim KOKKOS_CLANG_PROFILE=1 %t 2>&1 | FileCheck --implicit-check-not=bounces: %s
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 8192;
  const Kokkos::View<double *> field("field", n), probed("probed", n),
      once("once", n);
  for (int step = 0; step < 10; ++step) {
    Kokkos::parallel_for("advance", n, [=](int i) {
      field(i) += 1, probed(i) += 1, once(i) += 1;
    });
    // CHECK: 'field' bounces: 10 times, 655360 bytes, taken by 'stray' at bounces.cpp:[[#@LINE+1]]
    Kokkos::parallel_for("stray", n,
                         [=](int i) { field(i) += omp_get_thread_num(); });
    // CHECK: 'probed' bounces: 10 times, 40960 bytes, taken by the host's access at {{.*}}+0x
    asm volatile("" : : "r"(probed(0)));
  }
  return once(0) != 10;
}
