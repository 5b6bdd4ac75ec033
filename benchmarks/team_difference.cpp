// A fourth-order first derivative, from a tile with its halo in scratch.
// Size: elements, a multiple of 128.
#include "teams.hpp"

struct Difference : TwoArrays {
  static constexpr int halo = 4;
  explicit Difference(int elements) : TwoArrays(elements + halo) {
    n = elements;
  }

  void loop() const {
    const double *from = in.data();
    double *to = out.data();
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      to[i] = (8 * (from[i + 3] - from[i + 1]) - (from[i + 4] - from[i])) / 12;
  }
  void kernel() const {
    Kokkos::parallel_for(
        "difference", teams<double>(n / team_size, team_size + halo),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const Scratch<double> tile(team.team_scratch(0), team_size + halo);
          const int t = team.team_rank(),
                    i = team.league_rank() * team.team_size() + t;
          tile(t) = in(i);
          if (t < halo)
            tile(t + team.team_size()) = in(i + team.team_size());
          team.team_barrier();
          out(i) =
              (8 * (tile(t + 3) - tile(t + 1)) - (tile(t + 4) - tile(t))) / 12;
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) {
  return run<Difference>("team_difference", argc, argv);
}
