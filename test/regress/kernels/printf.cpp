// A kernel's output is formatted as by the host, comes in program order, and is
// all there even when it is more than the mailbox holds.
// device: one many
// RUN: %cxx -O2 %s -o %t && %run-case --print %s %t > %t.out
// RUN: FileCheck --match-full-lines %s < %t.out
// RUN: env KOKKOS_CLANG_TARGET=sim %t | grep ^line | sort -u | count 60000
#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<char[8]> text("text");
  text(0) = 'h', text(1) = 'i';
  std::printf("before\n");
  Kokkos::parallel_for("one", 100, [=](int i) {
    if (i != 42)
      return;
    Kokkos::printf("%d %5.2f %zu %lld %c %s %s|%*d|100%%\n", -i, 0.125f * i,
                   text.size(), -1LL << 40, 'x', i % 2 ? "odd" : "even",
                   text.data(), 4, 7);
    Kokkos::printf("plain 100%\n");
    std::puts("put");
  });
  std::printf("after\n");
  // CHECK:      before
  // CHECK-NEXT: -42 5.25 8 -1099511627776 x even hi| 7|100%
  // CHECK-NEXT: plain 100%
  // CHECK-NEXT: put
  // CHECK-NEXT: after
  Kokkos::parallel_for("many", 60000, [](int i) {
    std::printf("line %d, which is long enough for all of them to fill the "
                "ring at least once\n",
                i);
  });
}
