// Reverses each block of 128 through scratch. Size: elements, a multiple of
// 128.
#include "teams.hpp"

struct Reverse : TwoArrays {
  using TwoArrays::TwoArrays;

  void loop() const {
    const double *from = in.data();
    double *to = out.data();
#pragma omp parallel for
    for (int base = 0; base < n; base += team_size)
      for (int k = 0; k < team_size; ++k)
        to[base + k] = from[base + team_size - 1 - k];
  }
  void kernel() const {
    Kokkos::parallel_for(
        "reverse", teams<double>(n / team_size, team_size),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const Scratch<double> block(team.team_scratch(0), team_size);
          const int t = team.team_rank(),
                    i = team.league_rank() * team.team_size() + t;
          block(t) = in(i);
          team.team_barrier();
          out(i) = block(team.team_size() - 1 - t);
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) {
  return run<Reverse>("team_reverse", argc, argv);
}
