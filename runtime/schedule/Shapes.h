#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_SHAPES_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_SHAPES_H

#include "common/Grid.h"
#include "runtime/Device.h"
#include "runtime/schedule/Plan.h"

namespace kokkos_clang {

/// The largest reduction value that a device takes.
inline constexpr size_t MaxValueBytes = 256 << 10;

/// How one call is laid over the device's threads.
struct Layout {
  Grid Parameters{};
  LaunchShape Shape;
  TeamLayout Team{};
  /// The second launch of a reduction over teams, and its iterations.
  LaunchShape JoinShape;
  std::uint64_t TeamValueCount = 0;

  /// A reduction whose tree each warp can start as a block of its own.
  bool MayBeNarrow = false;
  /// It is of a version that has bins.
  bool HasBins = false;

  // The device memory that it needs.
  size_t PartialBytes = 0;
  size_t ScanBytes = 0;
  size_t FarScratchBytes = 0;
};

/// \p Spreads has a bit for each nested range that may spread over lanes.
Reason layOut(const Launch &Call, const Plan &Planned, std::uint64_t Spreads,
              Layout &Into);

/// The same for a PoolEntry, whose shape is that of one team. Returns false if
/// the host's closure must run the call.
bool layOutForPool(const Launch &Call, const Plan &Planned, Layout &Into);

// The parts of those that are for teams.
bool layOutTeamsForPool(const Launch &Call, const Plan &Planned, Layout &Into);
Reason layOutTeams(const Launch &Call, const Plan &Planned,
                   std::uint64_t Spreads, Layout &Into);

} // namespace kokkos_clang

#endif
