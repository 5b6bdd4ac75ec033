// What the runtime and the code in llvm/pool agree on.

#ifndef KOKKOS_CLANG_COMMON_PORTION_H
#define KOKKOS_CLANG_COMMON_PORTION_H

#include "common/Grid.h"

namespace kokkos_clang {

/// The iterations that go through a kernel side by side. Also the number of
/// accumulators in the pool's reduction tree: see docs/reductions.md.
inline constexpr unsigned StripLanes = 8;

/// A PoolEntry's indices stay so far inside an int.
inline constexpr std::int64_t IndexMargin = 1 << 24;

/// The part of a launch that one thread of the pool runs in one call.
struct Portion {
  enum Phase : std::uint8_t {
    /// A parallel_for, or the chunks of a reduction or of a scan's first pass.
    Main,
    /// Joins the chunks' values. It is not divided.
    Join,
    /// The chunks of a scan's final pass.
    Final,
  };
  Phase ThePhase = Main;
  /// Rows for a parallel_for, and otherwise chunks of them.
  std::uint64_t First = 0;
  std::uint64_t End = 0;
  /// One for each chunk and member.
  char *Values = nullptr;
  char *FarScratch = nullptr;
  /// Null unless each member of a team makes a call of its own.
  const Seat *Member = nullptr;
  /// Ends the program with the message that has just been sent.
  void (*Abort)() = nullptr;
};

/// The kernel's arguments follow \p Launch. \p Scratch has a team's level 0
/// scratch, slots and board, or a version's bins.
using PoolEntry = void(const Grid &Launch, const Portion &Mine, char *Scratch);

/// A row is a line of a box along its first axis; or one iteration of a range,
/// or one team.
constexpr std::uint64_t rowCount(const Grid &Launch, int Rank) {
  return Rank == 1 || Launch.Iterations == 0
             ? Launch.Iterations
             : Launch.Iterations / Launch.Axes[0].Extent;
}

/// Even an empty range has one.
constexpr std::uint64_t chunkCount(const Grid &Launch, int Rank) {
  const std::uint64_t Rows = rowCount(Launch, Rank);
  return Rows == 0 ? 1 : (Rows - 1) / Launch.IterationsPerThread + 1;
}

/// From one of a Portion's values to the next.
constexpr std::uint64_t valuePitch(const KernelTraits &Traits,
                                   const Grid &Launch) {
  return reducesInRegisters(Traits) ? Traits.ValueBytes
                                    : memorySlotBytes(Launch.ValueBytes);
}

/// Where members leave a word each for the others. It ends a team's memory.
constexpr std::uint64_t boardBytes(std::uint64_t Members) {
  return (Members + WarpSize - 1) / WarpSize * WarpSize * sizeof(std::uint32_t);
}

/// How llvm/pool wants the loops around one kernel.
struct PoolLoops {
  /// Then all the members of a team run in one call, and a scan's iterations
  /// are known not to meet.
  bool IsVersion = false;
  /// A parallel_for goes strip by strip.
  bool UsesStrips = false;
  /// The ends of each row run apart, so that the rest needs no test for them.
  bool PeelsEnds = false;
};

} // namespace kokkos_clang

#endif
