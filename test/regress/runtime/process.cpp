// The page guard leaves fork, the program's own handler and real faults alone.
// device: fill
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: not --crash env KOKKOS_CLANG_TARGET=cpu KOKKOS_CLANG_OPTIMIZE=now %t crash
// RUN: not --crash env KOKKOS_CLANG_TARGET=sim %t crash
// RUN: env KOKKOS_CLANG_TARGET=sim %t crash handled | FileCheck %s
// CHECK: handled
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  if (argc != 2)
    std::signal(SIGSEGV,
                [](int) { _exit(write(STDOUT_FILENO, "handled\n", 8) != 8); });
  const int n = 100000;
  const Kokkos::View<int *> a("a", n);
  const auto fill = [&](int value) {
    Kokkos::parallel_for("fill", n, [=](int i) { a(i) = value; });
  };
  fill(1);
  long sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(static, 1)
  for (int i = 0; i < n; ++i)
    sum += a(i);
  expect_equal("sum of two faulting threads", sum, n);

  fill(2);
  if (fork() == 0)
    _exit(a(n - 1)++);
  int status = 0;
  wait(&status);
  expect_equal("child's status", WEXITSTATUS(status), 2);
  expect_equal("parent's copy", a(n - 1), 2);

  if (argc > 1)
    *static_cast<volatile int *>(a.data() + (1L << 34)) = 0;
}
