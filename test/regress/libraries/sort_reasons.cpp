// The profile says where each sort ran, and why not on the device.
// RUN: mkdir -p %t.driver && clang -shared -fPIC %inputs/failing_driver.c -o %t.driver/libcuda.so.1
// RUN: %cxx %s -o %t
// DEFINE: %{run} = env KOKKOS_CLANG_PROFILE=1 LD_LIBRARY_PATH=%t.driver FAIL_AT=memory
// RUN: %{run} KOKKOS_CLANG_TARGET=gpu %t 2>&1 | FileCheck -DWHY=out-of-device-memory %s
// RUN: %{run} KOKKOS_CLANG_TARGET=auto %t 2>&1 | FileCheck -DWHY=too-small %s
// RUN: %cxx -fkokkos-targets=cpu %s -o %t
// RUN: %{run} KOKKOS_CLANG_TARGET=sim %t 2>&1 | FileCheck -DWHY=cpu-only-build %s
#include "sorting.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const auto keys = random_view<int>(1000);
  // CHECK: Kokkos::sort sort_reasons.cpp:[[#@LINE+1]] 0 0 1 {{.*}}[[WHY]]
  Kokkos::sort(keys);
  return !std::is_sorted(keys.data(), keys.data() + keys.size());
}
