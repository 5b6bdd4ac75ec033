#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_AREAS_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_AREAS_H

#include "common/Recipe.h"
#include "runtime/optimizer/Group.h"
#include "runtime/optimizer/Obstacle.h"

namespace kokkos_clang {

/// An area of a recipe, with its real addresses.
struct FoundArea {
  Area::Kind Kind = Area::ReadOnly;
  Range Hull;
  /// Places among the group's touches, in order.
  llvm::SmallVector<unsigned, 8> Touches;
  /// The touch whose pointer the area is addressed by.
  unsigned Anchor = 0;
  std::uint32_t Granule = 0;

  /// The iterations that have a cell.
  Space Owners;
  Sweep Cell;
  /// A bit for each granule of a cell.
  std::uint64_t Stored = 0;
  /// Some stage reads a cell as it is then.
  bool IsRead = false;
  /// Some iteration reads what another's cell held before the group.
  bool IsReadAsItWas = false;
  /// If it moves to other storage, what must be carried along.
  std::optional<std::vector<Gaps>> Carried;

  std::uint32_t cellBytes() const { return Cell.End - Cell.Begin; }
  std::uint64_t granulesOf(const Route &Way) const {
    return llvm::maskTrailingOnes<std::uint64_t>(Way.Bytes / Granule)
           << Way.Offset / Granule;
  }
};

/// How the stages of a group reach its memory.
struct Routing {
  std::vector<FoundArea> Areas;
  /// By touch.
  std::vector<Route> Routes;
};

/// Whether a warp does better to store these cells together than each thread
/// its own.
bool isWorthCoalescing(const Group &Stages, const FoundArea &Found);

/// Divides the memory of \p Stages into areas, and routes each touch. Flow.h
/// then says whether the routes can be taken.
Obstacle findAreas(const Group &Stages, Routing &Into);

} // namespace kokkos_clang

#endif
