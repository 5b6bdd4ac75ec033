// parallel_for: one iteration for each thread, or several where a block gathers
// its atomic additions.

#include "Iterate.h"

using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

extern "C" void kokkosRunFor(const Grid &Launch, const void *Arguments) {
  if (const uint64_t Linear = threadInGrid(); Linear < Launch.Iterations)
    runIteration(Launch, Arguments, nullptr, Linear);
}

extern "C" void kokkosRunForWithBins(const Grid &Launch,
                                     const void *Arguments) {
  kokkosOpenBins();
  kokkosSyncBlock();
  const uint64_t Step = uint64_t{kokkosBlockCount()} * BlockSize;
  for (uint64_t Linear = threadInGrid(); Linear < Launch.Iterations;
       Linear += Step)
    runIteration(Launch, Arguments, nullptr, Linear);
  kokkosSyncBlock();
  kokkosCloseBins(Arguments);
}
