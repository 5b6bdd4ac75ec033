// What the runtime and the device code in llvm/device agree on.

#ifndef KOKKOS_CLANG_COMMON_GRID_H
#define KOKKOS_CLANG_COMMON_GRID_H

#include "common/Traits.h"

namespace kokkos_clang {

inline constexpr unsigned WarpSize = 32;
/// Also the width of the device's reduction tree: see docs/reductions.md.
inline constexpr unsigned BlockSize = 256;

/// Larger reduction values, and arrays, are combined in memory.
inline constexpr std::uint64_t MaxRegisterValueBytes = 256;

constexpr bool reducesInRegisters(const KernelTraits &Traits) {
  return Traits.ValueBytes != 0 && Traits.ValueBytes <= MaxRegisterValueBytes;
}

constexpr std::uint64_t registerSlotBytes(const KernelTraits &Traits) {
  return (Traits.ValueBytes + 7) / 8 * 8;
}

constexpr std::uint64_t memorySlotBytes(std::uint64_t ValueBytes) {
  return (ValueBytes + 63) / 64 * 64;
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

  std::uint64_t IterationsPerThread;
  std::uint64_t ValueBytes;
  char *Partials;
  /// Zero between launches.
  std::uint32_t *FinishedBlocks;
  void *Result;
  /// If not null, set to 1 once the host can read the result.
  std::uint32_t *ResultIsReady;
};

inline constexpr std::size_t MaxParameterBytes = 4096;

constexpr bool passesArgumentsInline(const KernelTraits &Traits) {
  return sizeof(Grid) + Traits.ArgumentBytes <= MaxParameterBytes;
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
  alignas(128) std::uint64_t Consumed;
  alignas(128) std::uint64_t Ring[Words];
};

} // namespace kokkos_clang

#endif
