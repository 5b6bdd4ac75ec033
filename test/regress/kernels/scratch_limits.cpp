// Scratch has the alignment that is asked for, and runs out where stock Kokkos' does.
// device: aligned
// host: too_much=team-too-large
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Teams = Kokkos::TeamPolicy<>;

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int league = 40;
  const Kokkos::View<long *> wrong("wrong", league);
  const auto policy =
      Teams(league, 1).set_scratch_size(0, Kokkos::PerTeam(600));
  Kokkos::parallel_for("aligned", policy, [=](const Teams::member_type &team) {
    const auto &scratch = team.team_scratch(0);
    const auto odd = reinterpret_cast<long>(scratch.get_shmem_aligned(48, 24));
    const auto wide =
        reinterpret_cast<long>(scratch.get_shmem_aligned(128, 128));
    wrong(team.league_rank()) = odd % 24 + wide % 128 + (wide < odd + 48);
  });
  const long huge = argc * (1L << 32);
  Kokkos::parallel_for("too_much", policy, [=](const Teams::member_type &team) {
    wrong(team.league_rank()) +=
        team.team_scratch(1).get_shmem(huge) != nullptr;
  });
  Kokkos::fence();
  for (int i = 0; i < league; ++i)
    expect_equal("wrong", wrong(i), 0, i);
}
