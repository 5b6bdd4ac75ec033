// parallel_for: one iteration for each thread.

#include "Iterate.h"

using namespace kokkos_clang;

extern "C" void kokkosRunFor(const Grid &Launch, const void *Arguments) {
  const std::uint64_t Linear =
      std::uint64_t{kokkosBlock()} * BlockSize + kokkosThread();
  if (Linear < Launch.Iterations)
    runIteration(Launch, Arguments, nullptr, Linear);
}
