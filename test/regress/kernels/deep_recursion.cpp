// A launch that overflows the device's stack is undone, and the CPU runs it.
// device: shallow next_sum
// host: deep=recursion deep_sum=recursion team=recursion
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

static unsigned walk(unsigned depth) {
  return depth ? (walk(depth - 1) * 3 + depth) % 1009 : 1;
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  constexpr int n = 2000;
  Kokkos::View<long *> a("a", n), calls("calls", 1);
  Kokkos::parallel_for("shallow", n, [=](int i) { a(i) = walk(i % 20); });
  Kokkos::parallel_for("deep", n, [=](int i) {
    Kokkos::atomic_inc(&calls(0));
    a(i) += walk(i == 1500 ? 9000 : 3);
  });
  expect_equal("calls", calls(0), n);
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), walk(i % 20) + walk(i == 1500 ? 9000 : 3), i);

  long sum = 0;
  Kokkos::parallel_reduce(
      "deep_sum", 3, [=](int i, long &s) { s += walk(4500 * i); }, sum);
  expect_equal("sum", sum, walk(0) + walk(4500) + walk(9000));

  // Nothing of the undone launch's result is left for the next one to find.
  Kokkos::parallel_reduce("next_sum", n, [](int i, long &s) { s += i; }, sum);
  expect_equal("the next sum", sum, n * (n - 1) / 2);

  using Teams = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(
      "team", Teams(2, 1), [=](const Teams::member_type &team) {
        a(team.league_rank()) = walk(9000 * team.league_rank());
      });
  expect_equal("team", a(1), walk(9000));
}
