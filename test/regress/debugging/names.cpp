// The driver, and so Nsight, knows a kernel by its label or else its line.
// RUN: mkdir -p %t.driver && clang -shared -fPIC %inputs/failing_driver.c -o %t.driver/libcuda.so.1
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t.driver FAIL_AT=nothing KOKKOS_CLANG_TARGET=gpu %t | llvm-cxxfilt
// RUN: %cxx %s -o %t && %{run} | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: %if cuda-toolkit %{ %cxx -fkokkos-arch=sm_90 %s -o %t && %{run} | FileCheck %s %}
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  // CHECK: function _3D__heat__()
  Kokkos::parallel_for("3D \"heat\";", 1, [](int) {});
  // CHECK: function names_cpp_[[@LINE+1]]()
  Kokkos::parallel_for(1, [](int) {});
  // PTX: function step_1()
  Kokkos::parallel_for("step " + std::to_string(argc), 1, [](int) {});
}
