#ifndef KOKKOS_CLANG_RUNTIME_POOL_WORKERS_H
#define KOKKOS_CLANG_RUNTIME_POOL_WORKERS_H

#include "kokkos/KokkosClang/Runtime.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <algorithm>

namespace kokkos_clang::pool {

struct alignas(64) CacheLine {
  char Bytes[64];
};

/// Where share \p Part of \p Parts equal ones starts.
inline std::uint64_t shareStart(std::uint64_t Total, std::uint64_t Part,
                                std::uint64_t Parts) {
  return Total / Parts * Part + std::min(Part, Total % Parts);
}

/// Memory of this thread's own, which is good until its next call.
char *threadScratch(std::size_t Bytes);

/// Runs one stretch. The seat is null unless the call has teams.
using Stretch = llvm::function_ref<void(std::uint64_t First, std::uint64_t End,
                                        const Seat *)>;

/// Has the call's threads run stretches that together make up [0, Count). With
/// teams, every member of one team runs each stretch.
void spread(const Launch &Call, std::uint64_t Count, std::uint64_t DynamicChunk,
            Stretch Work);

} // namespace kokkos_clang::pool

#endif
