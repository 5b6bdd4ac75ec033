// Power iteration on a dense matrix, with a team for each row. Size: rows.
#include "harness.hpp"

using Teams = Kokkos::TeamPolicy<>;
using Team = Teams::member_type;

struct TeamReduce {
  int n;
  // A team reads along a row, so rows are contiguous on every back end.
  Kokkos::View<double **, Kokkos::LayoutRight> a;
  Vector x, y;

  explicit TeamReduce(int rows)
      : n(rows), a("a", n, n), x(noisy_vector("x", n, 1)), y("y", n) {
    fill();
  }

  void fill() {
    Kokkos::parallel_for(
        "fill", std::int64_t(n) * n,
        KOKKOS_CLASS_LAMBDA(std::int64_t k) { a(k / n, k % n) = noise(k); });
  }

  KOKKOS_FUNCTION double row_times(const Team &team, const Vector &v) const {
    const int i = team.league_rank();
    double dot = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, n),
        [&](int j, double &s) { s += a(i, j) * v(j); }, dot);
    return dot;
  }

  void step() {
    double squares = 0;
    Kokkos::parallel_reduce(
        "multiply_and_norm", Teams(n, Kokkos::AUTO),
        KOKKOS_CLASS_LAMBDA(const Team &team, double &s) {
          const double dot = row_times(team, x);
          Kokkos::single(Kokkos::PerTeam(team), [&] {
            y(team.league_rank()) = dot;
            s += dot * dot;
          });
        },
        squares);
    const double scale = 1 / Kokkos::sqrt(squares);
    Kokkos::parallel_for(
        "multiply_and_scale", Teams(n, Kokkos::AUTO),
        KOKKOS_CLASS_LAMBDA(const Team &team) {
          const double dot = row_times(team, y);
          Kokkos::single(Kokkos::PerTeam(team),
                         [&] { x(team.league_rank()) = scale * dot; });
        });
  }
  double checksum() const { return weighted_sum(x); }
};

int main(int argc, char **argv) {
  return run<TeamReduce>("team_reduce", argc, argv);
}
