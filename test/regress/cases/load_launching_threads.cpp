// Four host threads allocate, launch, reduce and read at the same time, each on a View of its own.
// device: advance sum
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <thread>
#include <vector>

#include "check.hpp"

void work(int id) {
  const int n = 2000 + 100 * id, rounds = 25;
  const long step = id + 1;
  Kokkos::View<long *> a("a", n);
  for (int i = 0; i < n; ++i)
    a(i) = i;

  for (int round = 1; round <= rounds; ++round) {
    Kokkos::parallel_for("advance", n, KOKKOS_LAMBDA(int i) { a(i) += step; });
    expect_equal("one element", a(round), round + step * round, id);
    long sum = 0;
    Kokkos::parallel_reduce(
        "sum", n, KOKKOS_LAMBDA(int i, long &s) { s += a(i); }, sum);
    expect_equal("sum", sum, n * (n - 1) / 2 + step * round * n, id);
  }
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), i + step * rounds, i);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  std::vector<std::thread> threads;
  for (int id = 0; id < 4; ++id)
    threads.emplace_back(work, id);
  for (std::thread &thread : threads)
    thread.join();
}
