// abort and assert end the program with their message and the kernel's line,
// even if nothing waits for the kernel.
// device: check
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: not --crash env KOKKOS_CLANG_TARGET=sim %t 1 2>&1 | FileCheck --check-prefixes=ABORT,BOTH %s
// RUN: not --crash env KOKKOS_CLANG_TARGET=sim %t 1 2 2>&1 | FileCheck --check-prefixes=ASSERT,BOTH %s
// RUN: not --crash env KOKKOS_CLANG_TARGET=cpu %t 1 2>&1 | FileCheck --check-prefix=ABORT %s
// RUN: %if gpu %{ not --crash env KOKKOS_CLANG_TARGET=gpu %t 1 2>&1 | FileCheck --check-prefixes=ABORT,BOTH %s %}
#include <Kokkos_Core.hpp>

#include <cassert>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  // ABORT: density is negative
  // ASSERT: Assertion `argc != 3 || i < 500' failed at {{.*}}abort.cpp:[[#@LINE+3]]
  // BOTH: 'check' at abort.cpp:[[#@LINE+1]]
  Kokkos::parallel_for("check", 100000, [=](int i) {
    assert(argc != 3 || i < 500);
    if (argc == 2 && i % 1000 == 7)
      Kokkos::abort("density is negative");
  });
}
