// One V-cycle for the 2-D Poisson problem: many launches, most of them tiny.
// Size: cells per edge, a power of two.
#include "harness.hpp"

namespace {

using Grid = Kokkos::View<double **>;
using Square = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

struct Level {
  int n;
  Grid u, rhs, residual;
  explicit Level(int cells)
      : n(cells), u("u", n + 1, n + 1), rhs("rhs", n + 1, n + 1),
        residual("residual", n + 1, n + 1) {}
  Square interior() const { return Square({1, 1}, {n, n}); }
};

void compute_residual(const Level &l) {
  Kokkos::parallel_for(
      "residual", l.interior(), KOKKOS_LAMBDA(int i, int j) {
        l.residual(i, j) = l.rhs(i, j) - 4 * l.u(i, j) + l.u(i - 1, j) +
                           l.u(i + 1, j) + l.u(i, j - 1) + l.u(i, j + 1);
      });
}

void relax(const Level &l) {
  for (int sweep = 0; sweep < 2; ++sweep) {
    compute_residual(l);
    Kokkos::parallel_for(
        "relax", l.interior(),
        KOKKOS_LAMBDA(int i, int j) { l.u(i, j) += 0.2 * l.residual(i, j); });
  }
}

void restrict_residual(const Level &fine, const Level &coarse) {
  Kokkos::parallel_for(
      "restrict", coarse.interior(), KOKKOS_LAMBDA(int i, int j) {
        double sum = 0;
        for (int a = -1; a <= 1; ++a)
          for (int b = -1; b <= 1; ++b)
            sum +=
                (2 - a * a) * (2 - b * b) * fine.residual(2 * i + a, 2 * j + b);
        coarse.rhs(i, j) = sum / 4;
        coarse.u(i, j) = 0;
      });
}

void add_correction(const Level &fine, const Level &coarse) {
  Kokkos::parallel_for(
      "prolong", fine.interior(), KOKKOS_LAMBDA(int i, int j) {
        fine.u(i, j) +=
            0.25 *
            (coarse.u(i / 2, j / 2) + coarse.u((i + 1) / 2, j / 2) +
             coarse.u(i / 2, (j + 1) / 2) + coarse.u((i + 1) / 2, (j + 1) / 2));
      });
}

void fill(const Level &l) {
  Kokkos::parallel_for(
      "fill", l.interior(),
      KOKKOS_LAMBDA(int i, int j) { l.rhs(i, j) = noise(i * l.n + j); });
}

double sum_of(const Level &l) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "checksum", l.interior(),
      KOKKOS_LAMBDA(int i, int j, double &s) {
        s += l.u(i, j) * noise(j * l.n + i);
      },
      sum);
  return sum;
}

} // namespace

struct Multigrid {
  std::vector<Level> levels;

  explicit Multigrid(int cells) {
    for (int n = cells; n >= 2; n /= 2)
      levels.emplace_back(n);
    fill(levels.front());
  }

  void step(std::size_t depth = 0) {
    const Level &level = levels[depth];
    relax(level);
    if (depth + 1 == levels.size())
      return;
    compute_residual(level);
    restrict_residual(level, levels[depth + 1]);
    step(depth + 1);
    add_correction(level, levels[depth + 1]);
    relax(level);
  }
  double checksum() const { return sum_of(levels.front()); }
};

int main(int argc, char **argv) {
  return run<Multigrid>("multigrid", argc, argv);
}
