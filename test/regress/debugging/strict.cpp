// RUN: %cxx -O2 %s -o %t && %on-sim %t
// RUN: not %on-sim %t host 2>&1 | FileCheck --check-prefix=HOST %s
// HOST: error: KOKKOS_CLANG_STRICT is set, and 'asks' at strict.cpp:{{.*}} (getenv) [external-call]
// RUN: not %on-sim %t bounce 2>&1 | FileCheck --check-prefix=BOUNCE %s
// BOUNCE: error: KOKKOS_CLANG_STRICT is set, and 'a' bounces: 3 times
//
// A debugger meets no page fault, and sees the data, while kernels are offloaded.
// RUN: %cxx -g %s -o %t.debug
// RUN: %on-sim gdb -q -nx -batch -ex 'break is_wrong' -ex run -ex 'print data[9]' -ex continue \
// RUN:   --args %t.debug bounce 2>&1 | FileCheck --check-prefix=GDB --implicit-check-not=SIGSEGV %s
// GDB: $1 = 5
// GDB: exited normally
#include <Kokkos_Core.hpp>

static int is_wrong(const int *data) { return data[9] != 5; }

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const std::string how = argc > 1 ? argv[1] : "";
  const Kokkos::View<int *> a("a", 5000);
  for (int step = 0; step < 5; ++step) {
    Kokkos::parallel_for("add", a.size(), [=](int i) { a(i) += 1; });
    if (how == "bounce")
      a(0) = 0;
  }
  // Each comes home once.
  for (int step = 0; step < 5; ++step) {
    const Kokkos::View<int *> once("once", 5000);
    Kokkos::parallel_for("set", once.size(), [=](int i) { once(i) = 1; });
    once(0) = 0;
  }
  if (how == "host")
    Kokkos::parallel_for("asks", 1, [=](int) { a(0) = !std::getenv("A"); });
  return is_wrong(a.data());
}
