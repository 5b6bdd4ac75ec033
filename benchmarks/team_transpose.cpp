// Transposes a square matrix by tiles of 32 x 32, four rows at a time.
// Size: rows, a multiple of 32.
#include "teams.hpp"

struct Transpose : TwoArrays {
  static constexpr int tile = 32;
  int edge;
  explicit Transpose(int rows) : TwoArrays(rows * rows), edge(rows) {}

  void loop() const {
    const double *from = in.data();
    double *to = out.data();
#pragma omp parallel for collapse(2)
    for (int top = 0; top < edge; top += tile)
      for (int left = 0; left < edge; left += tile)
        for (int x = left; x < left + tile; ++x)
          for (int y = top; y < top + tile; ++y)
            to[x * edge + y] = from[y * edge + x];
  }
  void kernel() const {
    const int tiles = edge / tile;
    Kokkos::parallel_for(
        "transpose", teams<double>(tiles * tiles, tile * (tile + 1)),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const Scratch<double> block(team.team_scratch(0), tile * (tile + 1));
          const int x = team.team_rank() % tile, y = team.team_rank() / tile;
          const int top = team.league_rank() / tiles * tile,
                    left = team.league_rank() % tiles * tile;
          for (int row = 0; row < tile; row += team_size / tile)
            block((y + row) * (tile + 1) + x) =
                in((top + y + row) * edge + left + x);
          team.team_barrier();
          for (int row = 0; row < tile; row += team_size / tile)
            out((left + y + row) * edge + top + x) =
                block(x * (tile + 1) + y + row);
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) {
  return run<Transpose>("team_transpose", argc, argv);
}
