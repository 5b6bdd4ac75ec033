// An error in a kernel reads just as it does in Clang.
// RUN: not %cxx -DBROKEN -c %s -o %t.o 2> %t.ours
// RUN: not %cxx -DBROKEN -fkokkos-targets=none -c %s -o %t.o 2> %t.stock
// RUN: diff %t.ours %t.stock
// RUN: FileCheck %s < %t.ours
#include <Kokkos_Core.hpp>

void fill(const Kokkos::View<int *> &a) {
  Kokkos::parallel_for(a.size(), [=](int i) {
    a(i) = 0;
#ifdef BROKEN
    // CHECK: compile_error.cpp:[[#@LINE+1]]:12: error: use of undeclared identifier 'missing'
    a(i) = missing;
#endif
  });
}
