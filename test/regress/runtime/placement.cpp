// Under auto, a tiny program never starts CUDA, and a long loop moves to the GPU
// once staying has cost as much as moving. The driver here runs nothing.
// RUN: mkdir -p %t.driver && clang -shared -fPIC %inputs/failing_driver.c -o %t.driver/libcuda.so.1
// RUN: %cxx -O2 %s -o %t
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t.driver KOKKOS_CLANG_PROFILE=1
// RUN: %{run} FAIL_AT=init %t 100 5000 2>&1 | FileCheck --check-prefix=TINY --implicit-check-not=CUDA %s
// TINY: scale placement.cpp:{{[0-9]+}} 0 0 5000 {{.*}} [too-small]
// RUN: %{run} FAIL_AT=nothing %t 1000000 1 2>&1 | FileCheck --check-prefix=ONCE %s
// ONCE: scale placement.cpp:{{[0-9]+}} 0 0 1 {{.*}} [too-small]
// RUN: %{run} FAIL_AT=nothing %t 1000000 100 2>&1 | FileCheck --check-prefix=LOOP %s
// LOOP: scale placement.cpp:{{[0-9]+}} 9{{[0-9]}} 0 {{[1-9]}}
// LOOP: 8000000 bytes to the device
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = std::stoi(argv[1]), steps = std::stoi(argv[2]);
  const Kokkos::View<double *> a("a", n);
  for (int i = 0; i < n; ++i)
    a(i) = i;
  for (int step = 0; step < steps; ++step)
    Kokkos::parallel_for("scale", n, [=](int i) { a(i) *= 0.5; });
}
