// One thread runs all the members of a team, cut at their barriers.
// pool: rotate tree strided collectives locals rows
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include "check.hpp"
#include "loops.hpp"

using Policy = Kokkos::TeamPolicy<>;
using Member = Policy::member_type;
using Ints = Kokkos::View<int *>;
using Scratch =
    Kokkos::View<int *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryUnmanaged>;

constexpr int league = 5;

template <class Body, class Expected>
void check(const char *label, int size, const Body &body,
           const Expected &expected) {
  const Ints out("out", league * size);
  const auto policy =
      Policy(league, size)
          .set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(size)));
  for (int round = 0; round < 3; ++round) {
    Kokkos::parallel_for(label, policy, [=](const Member &team) {
      out(team.league_rank() * team.team_size() + team.team_rank()) =
          body(team, Scratch(team.team_scratch(0), team.team_size()));
    });
    for (int i = 0; i < league * size; ++i)
      expect_equal(label, out(i), expected(i / size, i % size), i);
  }
}

void check_all(int size) {
  const Ints in("in", 1000);
  for (int i = 0; i < 1000; ++i)
    in(i) = i * i % 97;

  // A value of each member's own, and a count that the teams do not share, cross barriers in a loop.
  check(
      "rotate", size,
      [=](const Member &team, const Scratch &shared) {
        const int t = team.team_rank();
        int mine = in(t);
        for (int turn = 0; turn < team.league_rank(); ++turn) {
          shared(t) = mine;
          team.team_barrier();
          mine = shared((t + 1) % team.team_size()) + turn;
          team.team_barrier();
        }
        return mine;
      },
      [=](int team, int t) {
        return in((t + team) % size) + team * (team - 1) / 2;
      });

  auto sum_of = [=](int begin, int end, int step) {
    int sum = 0;
    for (int i = begin; i < end; i += step)
      sum += in(i);
    return sum;
  };
  check(
      "tree", size,
      [=](const Member &team, const Scratch &shared) {
        const int t = team.team_rank();
        shared(t) = in(t);
        for (int left = team.team_size(); left > 1; left = (left + 1) / 2) {
          team.team_barrier();
          if (t < left / 2)
            shared(t) += shared(t + (left + 1) / 2);
        }
        team.team_barrier();
        return t == 0 ? shared(0) : 0;
      },
      [=](int, int t) { return t == 0 ? sum_of(0, size, 1) : 0; });

  // Members leave the loop at different turns, and some never enter it.
  check(
      "strided", size,
      [=](const Member &team, const Scratch &shared) {
        shared(team.team_rank()) = 0;
        team.team_barrier();
        int last = -1;
        for (int i = team.team_rank(); i < 200 * team.league_rank() + 9;
             i += team.team_size()) {
          Kokkos::atomic_add(&shared(0), in(i));
          last = in(i);
        }
        team.team_barrier();
        return shared(0) + last;
      },
      [=](int team, int t) {
        const int end = 200 * team + 9;
        return sum_of(0, end, 1) +
               (t < end ? in(t + (end - 1 - t) / size * size) : -1);
      });

  check(
      "collectives", size,
      [=](const Member &team, const Scratch &) {
        int sum = 0, given = team.team_rank();
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, 300),
            [&](int i, int &s) { s += in(i); }, sum);
        team.team_broadcast(given, team.team_size() - 1);
        return sum + given + team.team_scan(in(team.team_rank()));
      },
      [=](int, int t) {
        return sum_of(0, 300, 1) + size - 1 + sum_of(0, t, 1);
      });

  check(
      "locals", size,
      [=](const Member &team, const Scratch &) {
        int own[7] = {};
        own[in(team.team_rank()) % 7] = team.team_rank();
        team.team_barrier();
        return own[team.league_rank()];
      },
      [=](int team, int t) { return in(t) % 7 == team ? t : 0; });

  check(
      "rows", size,
      [=](const Member &team, const Scratch &shared) {
        const int x = team.team_rank() % 16, y = team.team_rank() / 16;
        shared(team.team_size() - 1 - team.team_rank()) = in(x * 9 + y);
        team.team_barrier();
        return shared(team.team_rank());
      },
      [=](int, int t) {
        return in((size - 1 - t) % 16 * 9 + (size - 1 - t) / 16);
      });
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (const int size : {2, 37, 128})
    check_all(size);
}
