// A tensor-product filter on spectral elements: a team per element, scratch
// memory, order known only at run time. Size: elements.
#include "harness.hpp"

struct Elements {
  using Policy = Kokkos::TeamPolicy<>;
  using Scratch =
      Kokkos::View<double *,
                   Kokkos::DefaultExecutionSpace::scratch_memory_space,
                   Kokkos::MemoryUnmanaged>;
  int count, order, nodes;
  Vector u, filter;

  explicit Elements(int elements)
      : count(elements),
        order(std::getenv("ORDER") ? std::atoi(std::getenv("ORDER")) : 6),
        nodes(order * order * order),
        u(noisy_vector("u", std::int64_t(count) * nodes, 1)),
        filter("filter", order * order) {
    fill();
  }

  void fill() {
    Kokkos::parallel_for(
        "fill", order * order, KOKKOS_CLASS_LAMBDA(int i) {
          filter(i) =
              (i / order == i % order ? 0.999 : 0.0) + 0.002 * noise(i) / order;
        });
  }
  void step() {
    const auto policy =
        Policy(count, Kokkos::AUTO)
            .set_scratch_size(0,
                              Kokkos::PerTeam(2 * Scratch::shmem_size(nodes)));
    Kokkos::parallel_for(
        "filter", policy, KOKKOS_CLASS_LAMBDA(const Policy::member_type &team) {
          const int base = team.league_rank() * nodes;
          Scratch in(team.team_scratch(0), nodes),
              out(team.team_scratch(0), nodes);
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, nodes),
                               [&](int node) { in(node) = u(base + node); });
          for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= order) {
            team.team_barrier();
            Kokkos::parallel_for(Kokkos::TeamThreadRange(team, nodes),
                                 [&](int node) {
                                   const int position = node / stride % order;
                                   double sum = 0;
                                   for (int k = 0; k < order; ++k)
                                     sum += filter(position * order + k) *
                                            in(node + (k - position) * stride);
                                   out(node) = sum;
                                 });
            Kokkos::kokkos_swap(in, out);
          }
          team.team_barrier();
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, nodes),
                               [&](int node) { u(base + node) = in(node); });
        });
  }
  double checksum() const { return weighted_sum(u); }
};

int main(int argc, char **argv) {
  return run<Elements>("elements", argc, argv);
}
