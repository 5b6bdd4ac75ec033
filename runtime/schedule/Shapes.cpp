#include "runtime/schedule/Shapes.h"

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

static void layOutReduction(const Launch &Call, Layout &Into) {
  const KernelTraits &Traits = *Call.Code->Traits;
  const bool InRegisters = reducesInRegisters(Traits);
  const uint64_t BytesPerBlock =
      InRegisters
          ? registerSlotBytes(Traits)
          : memorySlotBytes(std::max<uint64_t>(Call.ValueBytes, 1)) * BlockSize;
  const uint64_t MaxBlocks = std::min<uint64_t>(
      MaxValueBytes * BlockSize / BytesPerBlock, InRegisters ? 4096 : 512);

  Grid &Parameters = Into.Parameters;
  Parameters.ValueBytes = Call.ValueBytes;
  Parameters.IterationsPerThread =
      iterationsPerThread(Parameters.Iterations, MaxBlocks);
  Into.Shape.Blocks =
      std::max<uint64_t>(divideCeil(Parameters.Iterations,
                                    Parameters.IterationsPerThread * BlockSize),
                         1);
  Into.Shape.Cooperates = true;
  Into.Shape.SharedBytes =
      SharedFlagBytes +
      (InRegisters ? BlockSize / WarpSize * BytesPerBlock : 0);
  Into.PartialBytes = Into.Shape.Blocks * BytesPerBlock;
}

std::optional<Layout> kokkos_clang::layOut(const Launch &Call) {
  const KernelTraits &Traits = *Call.Code->Traits;
  Layout Made;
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
  if (Iterations > MaxIterations ||
      SaturatingMultiply(Iterations, LargestDivisor) == UINT64_MAX)
    return std::nullopt;

  Made.Shape.Threads = BlockSize;
  Made.Shape.Blocks = divideCeil(Iterations, BlockSize);
  if (Traits.ThePattern == Pattern::Reduce)
    layOutReduction(Call, Made);
  return Made;
}
