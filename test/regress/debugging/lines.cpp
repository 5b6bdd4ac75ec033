// Under -g the PTX has the user's lines, and not those of Kokkos' headers.
// versions: first+second
// RUN: rm -rf %t.d && mkdir -p '%t.d/a "folder"' && cp %s '%t.d/a "folder"' && cd '%t.d/a "folder"'
// RUN: %cxx -O2 -g lines.cpp -o %t -fkokkos-save-kernels=%t.d && %run-case %s %t
// RUN: %on-sim KOKKOS_CLANG_OPTIMIZE=now KOKKOS_CLANG_CACHE=%t.d/cache %t 2>&1 | count 1
// RUN: FileCheck --implicit-check-not=.file %s < %t.d/lines-first.ptx
// RUN: %if cuda-toolkit %{ %ptxas -arch=sm_90 %t.d/lines-first.ptx -o %t.cubin %}
// RUN: %if cuda-toolkit %{ llvm-objdump -h %t.cubin | grep debug_line %}
// RUN: %cxx -Rpass=kokkos -c lines.cpp -fkokkos-save-kernels=%t.d && not grep '[.]loc.1' %t.d/lines-first.ptx
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Vector a("a", 1000);
  repeat([&] {
    // CHECK: .loc 1 [[@LINE+1]]
    Kokkos::parallel_for("first", 1000, [=](int i) { a(i) += 1; });
    Kokkos::parallel_for("second", 1000, [=](int i) { a(i) *= 1.5; });
  });
  show(a);
}
// CHECK: .file 1 "{{.*}}a _folder_/lines.cpp"
