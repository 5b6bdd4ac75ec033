// What the runtime and the device code in llvm/device agree on.

#ifndef KOKKOS_CLANG_COMMON_GRID_H
#define KOKKOS_CLANG_COMMON_GRID_H

#include "common/Traits.h"

namespace kokkos_clang {

inline constexpr unsigned WarpSize = 32;
/// Also the width of the device's reduction tree: see docs/reductions.md.
inline constexpr unsigned BlockSize = 256;

constexpr bool reducesInRegisters(const KernelTraits &Traits) {
  return Traits.ValueBytes != 0 && Traits.ValueBytes <= MaxRegisterValueBytes;
}

constexpr std::uint64_t registerSlotBytes(const KernelTraits &Traits) {
  return Traits.ValueBytes <= 4 ? 4 : (Traits.ValueBytes + 7) / 8 * 8;
}

constexpr std::uint64_t memorySlotBytes(std::uint64_t ValueBytes) {
  return (ValueBytes + 63) / 64 * 64;
}

/// Even an empty result takes one, to say that it is ready.
constexpr std::uint64_t hostWordCount(std::uint64_t ValueBytes) {
  return ValueBytes ? (ValueBytes + 3) / 4 : 1;
}

/// The most that a device thread keeps of a value that is joined in memory.
inline constexpr std::uint64_t MaxLocalValueBytes = 1024;

/// The iterations of a scan for each thread: 16 KiB of values for each block.
constexpr unsigned scanIterationsPerThread(const KernelTraits &Traits) {
  return Traits.ValueBytes <= 4    ? 16
         : Traits.ValueBytes <= 8  ? 8
         : Traits.ValueBytes <= 16 ? 4
                                   : 1;
}

/// Shared memory starts with a flag; a slot for each warp's value follows.
inline constexpr unsigned SharedFlagBytes = 64;

/// One dimension of a launch's box.
struct Axis {
  std::int64_t Lower;
  std::uint64_t Extent;
  /// (2^64 - 1) / Extent, which turns a division into a multiplication.
  std::uint64_t Reciprocal;
};

/// A launch's parameters start with this. The kernel's arguments follow, or
/// their address does if they are too large.
struct alignas(64) Grid {
  std::uint64_t Iterations;
  /// In the order of KernelTraits::Order.
  Axis Axes[MaxRank];

  /// On the pool, the rows of a chunk.
  std::uint64_t IterationsPerThread;
  std::uint64_t ValueBytes;
  char *Partials;
  /// Zero between launches.
  std::uint32_t *FinishedBlocks;
  void *Result;
  /// If not null, the host is waiting for the result here instead. Each four
  /// bytes of it come in a word whose high half is set, so no fence need cross
  /// the bus.
  std::uint64_t *HostWords;

  /// Where the tiles of a scan leave their totals, marked with the launch's
  /// epoch.
  std::uint64_t *Totals;
  std::uint32_t Epoch;

  /// A reduction over teams takes two launches. The first leaves values here,
  /// and the second reduces them as a range.
  char *TeamValues;
  bool JoinsTeams;
};

inline constexpr std::size_t MaxParameterBytes = 4096;
/// From CUDA 12.1. An older driver refuses such a version, and its kernels then
/// run as written.
inline constexpr std::size_t MaxLargeParameterBytes = 32764;

constexpr bool passesArgumentsInline(const KernelTraits &Traits) {
  return Traits.HasLargeParameters ||
         sizeof(Grid) + Traits.ArgumentBytes <= MaxParameterBytes;
}

constexpr std::size_t parameterBytes(const KernelTraits &Traits) {
  return sizeof(Grid) + (passesArgumentsInline(Traits) ? Traits.ArgumentBytes
                                                       : sizeof(void *));
}

/// A ring in host memory that carries printf and abort from the device.
/// A message is a word with its length in words, then the format and each
/// argument. A number takes a word; a string takes as many as hold it and its
/// null byte. The first word is written last, and the reader zeroes it all.
struct Mailbox {
  static constexpr std::uint64_t Words = 1 << 19;
  static constexpr std::uint64_t MaxStringBytes = 1 << 15;
  static constexpr unsigned MaxArguments = 64;
  /// Set in the first word of a message that ends the program.
  static constexpr std::uint64_t Fatal = 1ULL << 63;

  alignas(128) std::uint64_t Reserved;
  alignas(128) std::uint32_t HasFailed;
  std::uint32_t HasOverflowed;
  alignas(128) std::uint64_t Consumed;
  alignas(128) std::uint64_t Ring[Words];
};

/// How the teams of a launch lie on the device's threads.
struct TeamLayout {
  std::uint32_t Members;
  /// Logarithms: of a member's lanes, and of the lanes that take one iteration
  /// of a range that has another inside it.
  std::uint32_t LaneBits;
  std::uint32_t InnerBits;
  /// The logarithm of the threads from one team of a block to the next.
  std::uint32_t PitchBits;
  std::uint32_t TeamsPerBlock;
  /// A team's shared memory: its scratch, and then its slots.
  std::uint32_t SharedBytes;
  /// A bit for each nested range that spreads over lanes.
  std::uint64_t Spreads;
  std::uint64_t ScratchBytes[2];
  char *FarScratch;
};

/// Host addresses from Begin to End, both included, are Shift from the
/// device's.
struct Translation {
  std::uintptr_t Begin;
  std::uintptr_t End;
  std::intptr_t Shift;
};

/// Equal runs of bytes between cells, which move to a View's other storage
/// with them; see common/Recipe.h.
struct Gaps {
  std::uint64_t From = 0;
  std::uint64_t To = 0;
  /// Of the first run, from the pointers that those two number.
  std::int64_t Offset = 0;
  std::uint64_t Words = 0;
  /// 4 or 8.
  std::uint64_t WordBytes = 0;
  /// How the runs repeat, from the shortest stride.
  std::uint64_t Counts[MaxRank] = {1, 1, 1, 1, 1, 1};
  std::uint64_t Strides[MaxRank] = {};

  constexpr std::uint64_t allWords() const {
    std::uint64_t All = Words;
    for (const std::uint64_t Count : Counts)
      All *= Count;
    return All;
  }
};

/// An odd number of granules from one thread's cell to the next spreads them
/// over the banks of shared memory.
constexpr unsigned coalescingPitch(unsigned Granules) { return Granules | 1; }

/// Locks for atomics that are too wide for the hardware, shared by all kernels.
inline constexpr std::uint64_t LockCount = 1 << 16;

/// What the device library needs of a launch. It is among the kernel's
/// arguments.
struct Context {
  Mailbox *Messages;
  std::uint32_t *Locks;
  /// Sorted by address.
  const Translation *Translations;
  std::uint64_t TranslationCount;
  TeamLayout Team;
};

} // namespace kokkos_clang

#endif
