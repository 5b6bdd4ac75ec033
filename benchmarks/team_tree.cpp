// Sums each block of 128 by halving, with a barrier at every level.
// Size: elements, a multiple of 128.
#include "teams.hpp"

struct Tree : TwoArrays {
  using TwoArrays::TwoArrays;

  void loop() const {
    const double *from = in.data();
    double *to = out.data();
#pragma omp parallel for
    for (int block = 0; block < n / team_size; ++block) {
      double sum = 0;
      for (int k = 0; k < team_size; ++k)
        sum += from[block * team_size + k];
      to[block] = sum;
    }
  }
  void kernel() const {
    Kokkos::parallel_for(
        "tree", teams<double>(n / team_size, team_size),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const Scratch<double> sums(team.team_scratch(0), team_size);
          const int t = team.team_rank();
          sums(t) = in(team.league_rank() * team.team_size() + t);
          team.team_barrier();
          for (int half = team.team_size() / 2; half > 0; half /= 2) {
            if (t < half)
              sums(t) += sums(t + half);
            team.team_barrier();
          }
          if (t == 0)
            out(team.league_rank()) = sums(0);
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) { return run<Tree>("team_tree", argc, argv); }
