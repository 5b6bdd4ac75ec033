// Counts into 256 bins: each team in scratch with atomics, and then into the
// total. Size: elements.
#include "teams.hpp"

struct Histogram : TwoArrays {
  static constexpr int bins = 256, items_per_member = 64;
  Kokkos::View<int *> counts{"counts", bins};
  using TwoArrays::TwoArrays;

  double checksum() const {
    double sum = 0;
    for (int bin = 0; bin < bins; ++bin)
      sum += counts(bin) * noise(bin);
    return sum;
  }
  void loop() const {
    const double *from = in.data();
    int *total = counts.data();
#pragma omp parallel for reduction(+ : total[ : bins])
    for (int i = 0; i < n; ++i)
      ++total[int(from[i] * bins)];
  }
  void kernel() const {
    Kokkos::parallel_for(
        "histogram",
        teams<int>((n - 1) / (team_size * items_per_member) + 1, bins),
        KOKKOS_CLASS_LAMBDA(const Member &team) {
          const Scratch<int> own(team.team_scratch(0), bins);
          const int t = team.team_rank(), threads = team.team_size();
          for (int bin = t; bin < bins; bin += threads)
            own(bin) = 0;
          team.team_barrier();
          for (int item = 0; item < items_per_member; ++item)
            if (const int i =
                    (team.league_rank() * items_per_member + item) * threads +
                    t;
                i < n)
              Kokkos::atomic_inc(&own(int(in(i)*bins)));
          team.team_barrier();
          for (int bin = t; bin < bins; bin += threads)
            Kokkos::atomic_add(&counts(bin), own(bin));
        });
  }
  void step() {
    plain_loops ? loop() : kernel();
    Kokkos::fence();
  }
};

int main(int argc, char **argv) {
  return run<Histogram>("team_histogram", argc, argv);
}
