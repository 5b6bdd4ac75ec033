// Nested patterns are right at every team size, 128 and odd ones too.
// device: nested collectives outer_sum outer_array
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Policy = Kokkos::TeamPolicy<>;
using Member = Policy::member_type;
using Scratch = Kokkos::View<long *, Kokkos::ScratchMemorySpace<Kokkos::OpenMP>,
                             Kokkos::MemoryUnmanaged>;

struct Tally {
  using value_type = int[];
  int value_count = 3;
  void operator()(const Member &team, value_type counts) const {
    ++counts[team.league_rank() % 3];
  }
};

void check_nested(Policy policy, int rows, int columns) {
  const int teams = policy.league_size();
  const Kokkos::View<long ***> a("a", teams, rows, columns);
  const Kokkos::View<long **> prefixes("prefixes", teams, rows);
  const Kokkos::View<long *> totals("totals", teams);
  policy.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(rows)));
  policy.set_scratch_size(1, Kokkos::PerThread(Scratch::shmem_size(columns)));
  Kokkos::parallel_for("nested", policy, [=](const Member &team) {
    const int t = team.league_rank();
    const Scratch sums(team.team_scratch(0), rows);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows), [&](int r) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, columns),
                           [&](int c) { a(t, r, c) += t + r + c; });
      long sum = 0;
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, columns),
          [&](int c, long &s) { s += a(t, r, columns - 1 - c); }, sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { sums(r) = sum; });
    });
    team.team_barrier();
    const Scratch own(team.thread_scratch(1), columns);
    own(columns - 1) = team.team_rank();
    long most = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorRange(team, rows),
        [&](int r, long &m) { m = Kokkos::max(m, sums(r)); },
        Kokkos::Max<long>(most));
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, rows),
                          [&](int r, long &s, bool final) {
                            if (final)
                              prefixes(t, r) = s;
                            s += r;
                          });
    long cells = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorMDRange(team, rows, columns),
        [&](int, int, long &s) { ++s; }, cells);
    Kokkos::atomic_add(&totals(t), most + cells + own(columns - 1));
  });
  const long size = policy.team_size();
  for (int t = 0; t < teams; ++t) {
    const long most =
        long{t + rows - 1} * columns + columns * (columns - 1) / 2;
    expect_equal("totals", totals(t),
                 size * (most + rows * columns) + size * (size - 1) / 2, size);
    expect_equal("a", a(t, rows - 1, columns - 1), t + rows + columns - 2,
                 size);
    for (int r = 0; r < rows; ++r)
      expect_equal("prefixes", prefixes(t, r), r * (r - 1) / 2, size);
  }
}

void check_collectives(const Policy &policy) {
  const int size = policy.team_size(), teams = policy.league_size();
  const Kokkos::View<int **[4]> got("got", teams, size);
  const Kokkos::View<int> counter("counter"), singles("singles");
  Kokkos::parallel_for("collectives", policy, [=](const Member &team) {
    const auto mine =
        Kokkos::subview(got, team.league_rank(), team.team_rank(), Kokkos::ALL);
    int value = 10 * team.team_rank();
    team.team_broadcast(value, size - 1);
    mine(0) = value;
    value = team.team_rank();
    team.team_reduce(Kokkos::Sum<int>(value));
    mine(1) = value;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](int &v) { v = 7, Kokkos::atomic_inc(&singles()); }, value);
    mine(2) = value;
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 5),
                         [&](int) { Kokkos::atomic_inc(&counter()); });
    mine(3) += team.team_scan(2);
  });
  expect_equal("singles", singles(), teams, size);
  expect_equal("counter", counter(), 5 * teams * size, size);
  for (int rank = 0; rank < size; ++rank) {
    const int want[] = {10 * (size - 1), size * (size - 1) / 2, 7, 2 * rank};
    for (int k = 0; k < 4; ++k)
      expect_equal("collective", got(teams - 1, rank, k), want[k],
                   1000 * size + k);
  }

  long sum = 0;
  Kokkos::parallel_reduce(
      "outer_sum", policy,
      [](const Member &team, long &s) {
        long inner = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, 100), [](int i, long &p) { p += i; },
            inner);
        s += inner;
      },
      sum);
  expect_equal("outer sum", sum, 4950L * size * teams, size);
  const Kokkos::View<int *> counts("counts", 3);
  Kokkos::parallel_reduce("outer_array", policy, Tally(), counts);
  expect_equal("outer array", counts(0), (teams + 2) / 3 * size, size);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (const Policy &policy :
       {Policy(7, Kokkos::AUTO), Policy(7, 2, 4), Policy(5, 3), Policy(4, 32),
        Policy(4, 45), Policy(3, 128, Kokkos::AUTO), Policy(2, 300)}) {
    check_nested(policy, 3, 2);
    check_nested(policy, 70, 41);
    check_collectives(policy);
  }
  check_collectives(Policy(1500, Kokkos::AUTO));
}
