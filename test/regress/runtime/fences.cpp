// The user's fences and clocks wait for the device; Kokkos' own do not. Sim runs
// a kernel only when it must, so its abort shows which call waited.
// RUN: %cxx -O2 %s -o %t
// DEFINE: %{run} = not --crash env KOKKOS_CLANG_TARGET=sim
// RUN: %{run} %t global 2>&1 | FileCheck %s
// RUN: %{run} %t instance 2>&1 | FileCheck %s
// RUN: %{run} %t timer 2>&1 | FileCheck %s
// RUN: %{run} %t omp 2>&1 | FileCheck %s
// RUN: %{run} KOKKOS_CLANG_ASSUME=fenced %t timer 2>&1 | FileCheck --check-prefix=LATE %s
// RUN: %{run} %t internal 2>&1 | FileCheck --check-prefix=LATE %s
// RUN: %{run} KOKKOS_CLANG_SYNC=1 %t internal 2>&1 | FileCheck %s
// CHECK-NOT: went on
// CHECK: kernel ran
// LATE: went on
// LATE: kernel ran
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const std::string how = argv[1];
  Kokkos::parallel_for(1, [](int) { Kokkos::abort("kernel ran"); });
  if (how == "global")
    Kokkos::fence("Kokkos::deep_copy: a label of the user's");
  else if (how == "instance")
    Kokkos::DefaultExecutionSpace().fence();
  else if (how == "timer")
    Kokkos::Timer().reset();
  else if (how == "omp")
    omp_get_wtime();
  else
    Kokkos::deep_copy(Kokkos::View<int *>("a", 5000),
                      Kokkos::View<int *>("b", 5000));
  std::fputs("went on\n", stderr);
}
