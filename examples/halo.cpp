// Heat diffusing in a plate that is cut into strips, one for each MPI rank. The
// edge rows are exchanged while the rest of a strip is updated.
// Usage: mpirun -n RANKS halo [cells along an edge] [steps]

#include <Kokkos_Core.hpp>
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <utility>

using Plate = Kokkos::View<double **, Kokkos::LayoutRight>;
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

constexpr double rate = 0.2;

static void diffuse(const Plate &now, const Plate &next, int first, int end) {
  Kokkos::parallel_for(
      "diffuse", Box({first, 1}, {end, now.extent_int(1) - 1}),
      KOKKOS_LAMBDA(int i, int j) {
        next(i, j) =
            (1 - 4 * rate) * now(i, j) + rate * (now(i - 1, j) + now(i + 1, j) +
                                                 now(i, j - 1) + now(i, j + 1));
      });
}

static void step(const Plate &now, const Plate &next, int above, int below) {
  const int rows = now.extent_int(0) - 2, width = now.extent_int(1);
  const auto row = [&](int i) { return now.data() + i * now.stride(0); };
  MPI_Request requests[4];
  Kokkos::fence();
  MPI_Irecv(row(0), width, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(row(rows + 1), width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
            &requests[1]);
  MPI_Isend(row(1), width, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(row(rows), width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
            &requests[3]);
  diffuse(now, next, 2, rows);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  diffuse(now, next, 1, 2);
  diffuse(now, next, rows, rows + 1);
}

static double total(const Plate &plate) {
  double own = 0, all = 0;
  Kokkos::parallel_reduce(
      "total", Box({1, 1}, {plate.extent_int(0) - 1, plate.extent_int(1) - 1}),
      KOKKOS_LAMBDA(int i, int j, double &sum) { sum += plate(i, j); }, own);
  MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return all;
}

static bool simulate(int n, int steps) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (n < 2 * ranks || steps < 1) {
    if (rank == 0)
      std::fputs("halo needs two rows for each rank, and a step\n", stderr);
    return false;
  }
  const int first = n * rank / ranks, rows = n * (rank + 1) / ranks - first;
  const double angle = std::numbers::pi / (n + 1);
  Plate now("now", rows + 2, n + 2), next("next", rows + 2, n + 2);
  Kokkos::parallel_for(
      "warm", Box({1, 1}, {rows + 1, n + 1}), KOKKOS_LAMBDA(int i, int j) {
        now(i, j) = Kokkos::sin(angle * (first + i)) * Kokkos::sin(angle * j);
      });
  const double before = total(now);

  const Kokkos::Timer timer;
  for (int done = 0; done < steps; ++done) {
    step(now, next, rank > 0 ? rank - 1 : MPI_PROC_NULL,
         rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
    std::swap(now, next);
  }
  const double left = total(now) / before;
  const double seconds = timer.seconds();

  // The first temperature is an eigenvector of the update.
  const double expected = std::pow(1 - 4 * rate * (1 - std::cos(angle)), steps);
  if (rank == 0)
    std::printf("%.9f of the heat is left, and %.9f should be\n"
                "%.1f us a step on %d ranks\n",
                left, expected, seconds * 1e6 / steps, ranks);
  return std::abs(left - expected) < 1e-10;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool is_right = simulate(argc > 1 ? std::stoi(argv[1]) : 4096,
                                 argc > 2 ? std::stoi(argv[2]) : 200);
  Kokkos::finalize();
  MPI_Finalize();
  return !is_right;
}
