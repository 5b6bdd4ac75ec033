// A team of one may lean on its nested ranges being plain loops, and on having no
// other thread to guard against.
// device: carried unguarded swapped greedy
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: rm -rf %t.dir && %cxx -c %s -o %t.o -fkokkos-save-kernels=%t.dir
// RUN: grep -c "may spread" %t.dir/team_of_one-unguarded.summary | FileCheck %s
// CHECK: 2
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Policy = Kokkos::TeamPolicy<>;
using Member = Policy::member_type;
using Scratch = Kokkos::View<long *, Kokkos::ScratchMemorySpace<Kokkos::OpenMP>,
                             Kokkos::MemoryUnmanaged>;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int teams = 5, n = 100;
  const Policy policy(teams, Kokkos::AUTO);
  const Kokkos::View<long **> a("a", teams, n), b("b", teams, n);
  const Kokkos::View<long *[6]> out("out", teams);

  Kokkos::parallel_for("carried", policy, [=](const Member &team) {
    const int t = team.league_rank();
    const auto all = Kokkos::TeamThreadRange(team, n);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 1, n),
                         [&](int i) { a(t, i) = a(t, i - 1) + 1; });
    long sum = 0, last = -1, cursor = 0, largest = 0, local[4] = {};
    Kokkos::parallel_for(all, [&](int i) { sum += a(t, i); });
    Kokkos::parallel_for(all, [&](int i) { last = a(t, i); });
    Kokkos::parallel_for(all, [&](int i) { local[i % 4] += i; });
    Kokkos::parallel_for(all, [&](int) { ++out(t, 3); });
    Kokkos::parallel_reduce(
        all, [&](int i, long &s) { b(t, i) = s++; }, cursor);
    Kokkos::parallel_reduce(
        all, [&](int i, long &s) { s = Kokkos::max(s, a(t, i)); }, largest);
    out(t, 0) = sum, out(t, 1) = last, out(t, 2) = local[t % 4],
           out(t, 4) = largest;
  });
  for (int t = 0; t < teams; ++t) {
    const long want[] = {4950, 99, 1200 + 25L * (t % 4), 100, 99};
    for (int k = 0; k < 5; ++k)
      expect_equal("carried", out(t, k), want[k], k);
    expect_equal("cursor", b(t, n - 1), n - 1);
  }

  Kokkos::parallel_for("unguarded", policy, [=](const Member &team) {
    const int t = team.league_rank();
    const long ticket = Kokkos::atomic_fetch_add(&out(t, 5), 10);
    out(t, 5) += 1;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n),
                         [&](int i) { a(t, i) = i + out(t, 5) + ticket; });
    a(t, 0) = a(t, n - 1);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n),
                         [&](int i) { b(t, i) = a(t, n - 1 - i); });
  });
  for (int i = 0; i < n; ++i)
    expect_equal("unguarded", b(teams - 1, i),
                 11 + (i == n - 1 ? n - 1 : n - 1 - i), i);

  const int rounds = argc + 2;
  const auto two = Policy(policy).set_scratch_size(
      0, Kokkos::PerTeam(2 * Scratch::shmem_size(n)));
  Kokkos::parallel_for("swapped", two, [=](const Member &team) {
    Scratch from(team.team_scratch(0), n), to(team.team_scratch(0), n);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n),
                         [&](int i) { from(i) = i; });
    for (int round = 0; round < rounds; ++round) {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n),
                           [&](int i) { to(i) = from((i + 1) % n); });
      Kokkos::kokkos_swap(from, to);
    }
    out(team.league_rank(), 0) = from(n - 1);
  });
  expect_equal("swapped", out(teams - 1, 0), rounds - 1);

  // It asks for no scratch at all, but stock Kokkos has some to spare.
  Kokkos::parallel_for("greedy", policy, [=](const Member &team) {
    const Scratch row(team.team_scratch(0), n);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n),
                         [&](int i) { row(i) = i + team.league_rank(); });
    out(team.league_rank(), 0) = row(n - 1);
  });
  for (int t = 0; t < teams; ++t)
    expect_equal("greedy", out(t, 0), n - 1 + t);
}
