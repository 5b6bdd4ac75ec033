// A library may launch and fault as it is loaded, and be unloaded while its
// launches are still deferred.
// RUN: %cxx -O2 -DLIBRARY -shared -fPIC %s -o %t.so && %cxx -O2 %s -o %t
// RUN: env KOKKOS_CLANG_TARGET=sim timeout 60 %t %t.so
// RUN: env KOKKOS_CLANG_TARGET=sim KOKKOS_CLANG_OPTIMIZE=now KOKKOS_CLANG_PROFILE=1 timeout 60 %t %t.so 2>&1 | FileCheck %s
// CHECK: add {{.*}} 0 3 0
#include "check.hpp"
#include "loops.hpp"

#include <dlfcn.h>

#ifdef LIBRARY
[[gnu::constructor]] static void start() {
  const Vector a("a", 2000);
  for (int round = 1; round <= 5; ++round) {
    Kokkos::parallel_for("start", a.size(), [=](int i) { a(i) += 1; });
    expect_equal("start", a(7), round);
  }
}
extern "C" void add(const Vector &a) {
  Kokkos::parallel_for("add", a.size(), [=](int i) { a(i) += 2; });
}
#else
int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Vector a("a", 2000);
  for (int round = 0; round < 3; ++round) {
    void *library = dlopen(argv[1], RTLD_NOW);
    reinterpret_cast<void (*)(const Vector &)>(dlsym(library, "add"))(a);
    dlclose(library);
  }
  expect_equal("a", a(7), 6);
}
#endif
