// What the kernels in a GPU's style share. Each has teams of 128, which stock
// Kokkos OpenMP refuses; with -DPLAIN_LOOPS an OpenMP loop does the same job.
#pragma once

#include "harness.hpp"

constexpr int team_size = 128;
using Policy = Kokkos::TeamPolicy<>;
using Member = Policy::member_type;
template <class T>
using Scratch =
    Kokkos::View<T *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryUnmanaged>;

#ifdef PLAIN_LOOPS
constexpr bool plain_loops = true;
#else
constexpr bool plain_loops = false;
#endif

template <class T> Policy teams(int count, int scratch_elements) {
  return Policy(count, team_size)
      .set_scratch_size(
          0, Kokkos::PerTeam(Scratch<T>::shmem_size(scratch_elements)));
}

// Reads one array and writes another. The fence after each step keeps the
// optimiser from sharing anything between steps.
struct TwoArrays {
  int n;
  Vector in, out;
  explicit TwoArrays(int elements)
      : n(elements), in(noisy_vector("in", n, 1)), out("out", n) {}
  double checksum() const { return weighted_sum(out); }
};
