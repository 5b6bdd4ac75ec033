// What runtime/schedule/RadixSorter.cpp and the kernels in llvm/sort agree on.

#ifndef KOKKOS_CLANG_COMMON_RADIXSORT_H
#define KOKKOS_CLANG_COMMON_RADIXSORT_H

#include "common/Grid.h"

namespace kokkos_clang::radix {

/// A digit is a byte, and a block has a thread for each of its values.
inline constexpr unsigned Bins = 256;
inline constexpr unsigned Threads = Bins;
inline constexpr unsigned Warps = Threads / WarpSize;

/// A count of keys shares its word with a flag.
inline constexpr std::uint32_t MaxKeys = (1U << 31) - 1;

/// Even, so that the keys end in the buffer in which they began.
constexpr unsigned digitCount(unsigned KeyBytes) {
  return KeyBytes < 2 ? 2 : KeyBytes;
}

constexpr unsigned widerOf(unsigned KeyBytes, unsigned ValueBytes) {
  return KeyBytes > ValueBytes ? KeyBytes : ValueBytes;
}

/// The keys that one block moves. They must fit in its registers.
constexpr unsigned tileKeys(unsigned KeyBytes, unsigned ValueBytes) {
  return Threads * (widerOf(KeyBytes, ValueBytes) == 8 ? 16
                    : ValueBytes                       ? 20
                                                       : 24);
}

/// A pass's shared memory starts with this. Room for a tile follows.
struct alignas(16) PassShared {
  std::uint32_t Tile;
  std::uint32_t WarpTotals[Warps];
  /// By bin: from a place in the tile to a place in the output.
  std::uint32_t Shifts[Bins];
  std::uint32_t Counts[Warps][Bins];
};

/// Zero before each sort.
struct Totals {
  /// Byte N is 1 if the keys differ in digit N.
  std::uint64_t Varying;
  std::uint32_t TilesTaken[8];
  std::uint32_t Keys[8][Bins];
};

/// The parameters of the count and of each pass.
struct Step {
  // The passes go to and fro between the two of each pair.
  void *Keys[2];
  void *Values[2];
  /// For each tile and bin, what later tiles need to know of it.
  std::uint32_t *Notices[2];
  Totals *Sums;
  /// Flipping these bits makes keys sort as unsigned numbers.
  std::uint64_t Flipped;
  /// These flip too, in a key whose top bit is set. They exclude that bit.
  std::uint64_t FlippedIfNegative;
  std::uint32_t KeyCount;
  std::uint32_t TileCount;
  std::uint32_t Digit;
};

/// The parameters of To[I] = From[Order[I]], or of To[I] = I if From is null.
/// Sizes and strides are in bytes, and are multiples of WordBytes.
struct Gather {
  char *To;
  const char *From;
  /// Null for the identity.
  const std::uint32_t *Order;
  std::uint64_t ToStride;
  std::uint64_t FromStride;
  std::uint64_t ElementBytes;
  std::uint32_t WordBytes;
  std::uint32_t Count;
};

} // namespace kokkos_clang::radix

#endif
