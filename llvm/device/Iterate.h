#ifndef KOKKOS_CLANG_LLVM_DEVICE_ITERATE_H
#define KOKKOS_CLANG_LLVM_DEVICE_ITERATE_H

#include "Primitives.h"

namespace kokkos_clang {

inline unsigned blockSize() {
  return KokkosTraits.IsNarrow ? WarpSize : BlockSize;
}

inline std::uint64_t threadInGrid() {
  if (KokkosTraits.HasFixedBox)
    return kokkosBlock() * blockSize() + kokkosThread();
  return std::uint64_t{kokkosBlock()} * blockSize() + kokkosThread();
}

/// Runs the iteration at place \p Linear of the flattened box. Flattening
/// fills every warp, whatever the extents.
inline void runIteration(const Grid &Launch, const void *Arguments, void *Value,
                         std::uint64_t Linear) {
  std::int64_t Index[MaxRank] = {};
#pragma unroll
  for (int Place = 0; Place < MaxRank; ++Place) {
    const Axis &Along = Launch.Axes[Place];
    std::uint64_t Rows = 0;
    // Exact while Iterations * Extent fits in 64 bits.
    if (Place + 1 < KokkosTraits.Rank && KokkosTraits.HasFixedBox)
      Rows = static_cast<std::uint32_t>(Linear) /
             static_cast<std::uint32_t>(Along.Extent);
    else if (Place + 1 < KokkosTraits.Rank)
      Rows = static_cast<__uint128_t>(Linear + 1) * Along.Reciprocal >> 64;
    Index[KokkosTraits.Order[Place]] =
        static_cast<std::int64_t>(Linear - Rows * Along.Extent + Along.Lower);
    Linear = Rows;
  }
  kokkosBody(Arguments, Value, Index[0], Index[1], Index[2], Index[3], Index[4],
             Index[5]);
}

} // namespace kokkos_clang

#endif
