// y += a x, a member for each element. Size: elements.
#include "teams.hpp"

struct Saxpy : TwoArrays {
  using TwoArrays::TwoArrays;

  void loop() const {
    const double *from = in.data();
    double *to = out.data();
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      to[i] += 0.3 * from[i];
  }
  void kernel() const {
    Kokkos::parallel_for(
        "saxpy", Policy((n + team_size - 1) / team_size, team_size),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const int i =
              team.league_rank() * team.team_size() + team.team_rank();
          if (i < n)
            out(i) += 0.3 * in(i);
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) { return run<Saxpy>("team_saxpy", argc, argv); }
