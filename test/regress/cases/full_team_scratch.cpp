// Each team has scratch of its own, a barrier publishes it, every member gets a nested reduction's result,
// and a single runs once.
// device: reverse_rows
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Policy = Kokkos::TeamPolicy<>;
using Scratch =
    Kokkos::View<long *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryUnmanaged>;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int rows = 37, columns = 301;
  Kokkos::View<long **> a("a", rows, columns);
  Kokkos::View<long *> sums("sums", rows);
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < columns; ++c)
      a(r, c) = 1000 * r + c;

  Policy policy(rows, Kokkos::AUTO);
  policy.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(columns)));
  Kokkos::parallel_for(
      "reverse_rows", policy, KOKKOS_LAMBDA(const Policy::member_type &team) {
        const int r = team.league_rank();
        const Scratch row(team.team_scratch(0), columns);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns),
                             [&](int c) { row(c) = a(r, c); });
        team.team_barrier();
        long sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, columns),
            [&](int c, long &s) { s += row(c); }, sum);
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, columns),
            [&](int c) { a(r, c) = sum + row(columns - 1 - c); });
        Kokkos::single(Kokkos::PerTeam(team), [&] { sums(r) += sum; });
      });

  for (int r = 0; r < rows; ++r) {
    const long sum = 1000L * r * columns + columns * (columns - 1) / 2;
    expect_equal("row sum", sums(r), sum, r);
    for (int c = 0; c < columns; ++c)
      expect_equal("a", a(r, c), sum + 1000 * r + columns - 1 - c,
                   r * columns + c);
  }
}
