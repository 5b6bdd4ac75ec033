#include "runtime/schedule/Shapes.h"

#include "runtime/pool/Pool.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;
using namespace kokkos_clang;
using std::uint64_t;

/// The leaves of the device's reduction tree: see docs/reductions.md. First the
/// GPU is filled, then each block is given enough work to pay for its joins,
/// and only then come more blocks, to even out the last wave.
static uint64_t iterationsPerThread(uint64_t Iterations, uint64_t MaxBlocks) {
  const uint64_t Rows =
      std::max<uint64_t>(divideCeil(Iterations, BlockSize), 1);
  return std::max(std::min<uint64_t>(divideCeil(Rows, 1024), 16),
                  divideCeil(Rows, MaxBlocks));
}

static LaunchShape layOutReduction(const Launch &Call, uint64_t Iterations,
                                   Layout &Into) {
  const KernelTraits &Traits = *Call.Code->Traits;
  const bool InRegisters = reducesInRegisters(Traits);
  const uint64_t BytesPerBlock =
      InRegisters
          ? registerSlotBytes(Traits)
          : memorySlotBytes(std::max<uint64_t>(Call.ValueBytes, 1)) * BlockSize;
  const uint64_t MaxBlocks = std::min<uint64_t>(
      MaxValueBytes * BlockSize / BytesPerBlock, InRegisters ? 4096 : 512);

  const uint64_t PerThread = iterationsPerThread(Iterations, MaxBlocks);
  const uint64_t Blocks =
      std::max<uint64_t>(divideCeil(Iterations, PerThread * BlockSize), 1);
  Into.Parameters.IterationsPerThread = PerThread;
  Into.MayBeNarrow = InRegisters && PerThread == 1 && Blocks <= BlockSize;
  Into.PartialBytes =
      Blocks * BytesPerBlock * (Into.MayBeNarrow ? BlockSize / WarpSize : 1);
  return {uint32_t(Blocks), BlockSize,
          uint32_t(SharedFlagBytes +
                   (InRegisters ? BlockSize / WarpSize * BytesPerBlock : 0)),
          true};
}

static LaunchShape layOutScan(const KernelTraits &Traits, Layout &Into) {
  const uint64_t Run = scanIterationsPerThread(Traits);
  const uint64_t Blocks = std::max<uint64_t>(
      divideCeil(Into.Parameters.Iterations, Run * BlockSize), 1);
  // The levels of its tree, each a thirty-second of the one below.
  const uint64_t Entries = Blocks + Blocks / (WarpSize - 1);
  Into.ScanBytes =
      Entries * divideCeil(Traits.ValueBytes, 4) * sizeof(uint64_t);
  const uint64_t Slots =
      BlockSize / WarpSize + (Run > 1 ? (Run + 1) * BlockSize : 0);
  return {uint32_t(Blocks), BlockSize,
          uint32_t(SharedFlagBytes + Slots * registerSlotBytes(Traits)), true};
}

/// Returns false for a box beyond what the device code can count.
static bool flatten(const Launch &Call, Layout &Made) {
  const KernelTraits &Traits = *Call.Code->Traits;
  uint64_t &Iterations = Made.Parameters.Iterations = 1;
  uint64_t LargestDivisor = 1;
  for (int Place = 0; Place < Traits.Rank; ++Place) {
    const int D = Traits.Order[Place];
    Axis &Along = Made.Parameters.Axes[Place];
    Along.Lower = Call.Bounds.Lower[D];
    Along.Extent = uint64_t(Call.Bounds.Upper[D]) - uint64_t(Along.Lower);
    Iterations = SaturatingMultiply(Iterations, Along.Extent);
    if (Place + 1 < Traits.Rank && Along.Extent > 0) {
      Along.Reciprocal = UINT64_MAX / Along.Extent;
      LargestDivisor = std::max(LargestDivisor, Along.Extent);
    }
  }
  constexpr uint64_t MaxIterations = uint64_t{INT32_MAX} * BlockSize;
  return Iterations <= MaxIterations &&
         SaturatingMultiply(Iterations, LargestDivisor) != UINT64_MAX;
}

Reason kokkos_clang::layOut(const Launch &Call, const Plan &Planned,
                            uint64_t Spreads, Layout &Into) {
  const KernelTraits &Traits = *Call.Code->Traits;
  const bool HasTeams = Traits.TheDomain == Domain::Team;
  if (Call.ValueBytes > (HasTeams ? MaxLocalValueBytes : MaxValueBytes))
    return Reason::TooLarge;
  if (!flatten(Call, Into))
    return Reason::TooManyIterations;
  Into.Parameters.ValueBytes = Call.ValueBytes;
  const uint64_t Iterations = Into.Parameters.Iterations;

  if (HasTeams) {
    if (Traits.ThePattern == Pattern::Reduce) {
      Into.TeamValueCount =
          Iterations * (reducesInRegisters(Traits) ? 1 : Call.TeamSize);
      Into.JoinShape = layOutReduction(Call, Into.TeamValueCount, Into);
    }
    return layOutTeams(Call, Planned, Spreads, Into);
  }
  if (Traits.ThePattern == Pattern::Reduce)
    Into.Shape = layOutReduction(Call, Iterations, Into);
  else if (Traits.ThePattern == Pattern::Scan)
    Into.Shape = layOutScan(Traits, Into);
  else
    Into.Shape = {uint32_t(divideCeil(Iterations, BlockSize)), BlockSize};
  return Reason::None;
}

/// The top of the pool's reduction tree: see docs/reductions.md.
static uint64_t rowsPerChunk(const Launch &Call, const Grid &Parameters) {
  const KernelTraits &Traits = *Call.Code->Traits;
  const uint64_t Rows =
      std::max<uint64_t>(rowCount(Parameters, Traits.Rank), 1);
  const uint64_t Length = divideCeil(
      Rows, pool::countChunks(Parameters.Iterations,
                              Call.ValueBytes * std::max(Call.TeamSize, 1)));
  constexpr uint64_t EnoughForStrips = 256;
  return Traits.Rank == 1 && Traits.TheDomain != Domain::Team &&
                 Rows >= EnoughForStrips
             ? alignTo(Length, StripLanes)
             : Length;
}

bool kokkos_clang::layOutForPool(const Launch &Call, const Plan &Planned,
                                 Layout &Into) {
  const KernelTraits &Traits = *Call.Code->Traits;
  // Its loops count in an int.
  constexpr std::int64_t MaxIndex = INT32_MAX - IndexMargin;
  for (int D = 0; D < Traits.Rank; ++D)
    if (Call.Bounds.Lower[D] < -(MaxIndex / 2) ||
        Call.Bounds.Upper[D] >
            MaxIndex + std::min<std::int64_t>(Call.Bounds.Lower[D], 0))
      return false;
  if (!flatten(Call, Into))
    return false;
  Into.Parameters.ValueBytes = Call.ValueBytes;
  if (Traits.ThePattern != Pattern::For)
    Into.Parameters.IterationsPerThread = rowsPerChunk(Call, Into.Parameters);
  return Traits.TheDomain != Domain::Team ||
         layOutTeamsForPool(Call, Planned, Into);
}
