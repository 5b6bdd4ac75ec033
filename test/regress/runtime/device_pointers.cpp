// The program's own work on the device sees the kernels before it, and is seen
// by those after. On sim the host does that work, and on a GPU the driver.
// device: fill sum
// uploaded: 0
// downloaded: 4096
// RUN: %cxx -O2 %s -o %t && %run-case %s %t --seeds 4
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <cstring>
#include <dlfcn.h>

static void copy(void *to, const void *from, size_t bytes) {
  using Copy = int(void *, const void *, size_t, CUstream_st *);
  if (CUstream_st *stream = kokkosClangStream())
    reinterpret_cast<Copy *>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY),
                                   "cuMemcpyDtoDAsync_v2"))(to, from, bytes,
                                                            stream);
  else
    std::memcpy(to, from, bytes);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 4096, bytes = n * sizeof(int);
  const Kokkos::View<int *> a("a", n), b("b", n);
  for (int step = 1; step < 6; ++step) {
    Kokkos::parallel_for("fill", n, [=](int i) { a(i) = step, b(i) = -1; });
    const void *from = kokkosClangDeviceInput(a.data(), bytes);
    void *to = kokkosClangDeviceOutput(b.data(), bytes);
    expect_equal("there is a device", from && to, kokkosClangMayOffload());
    copy(to ? to : b.data(), from ? from : a.data(), bytes);
    int sum = 0;
    Kokkos::parallel_reduce("sum", n, [=](int i, int &s) { s += b(i); }, sum);
    expect_equal("sum", sum, step * n);
  }
  expect_equal("b", b(9), 5);
  expect_equal("the stack", !kokkosClangDeviceInput(&argc, 4), true);
}
