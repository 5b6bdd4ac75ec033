// What only the optimiser's versions call.

#include "Primitives.h"

#include <type_traits>

using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

/// Adding the negative zero changes no bit of anything, not even of a zero.
template <class T> static constexpr T Nothing = -T{};

template <class T> static void clearBins(T *Bins, uint32_t Count) {
  for (uint32_t Bin = kokkosThread(); Bin < Count; Bin += kokkosBlockSize())
    Bins[Bin] = Nothing<T>;
}

template <class T> static void addBins(T *To, const T *Bins, uint32_t Count) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  for (uint32_t Bin = kokkosThread(); Bin < Count; Bin += kokkosBlockSize())
    if (__builtin_bit_cast(Bits, Bins[Bin]) !=
        __builtin_bit_cast(Bits, Nothing<T>))
      __atomic_fetch_add(&To[Bin], Bins[Bin], __ATOMIC_RELAXED);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KOKKOS_CLANG_BINS(Name, T)                                             \
  extern "C" void kokkosClear##Name(T *Bins, uint32_t Count) {                 \
    clearBins(Bins, Count);                                                    \
  }                                                                            \
  extern "C" void kokkosAdd##Name(T *To, const T *Bins, uint32_t Count) {      \
    addBins(To, Bins, Count);                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
KOKKOS_CLANG_BINS(Ints, uint32_t)
KOKKOS_CLANG_BINS(Longs, uint64_t)
KOKKOS_CLANG_BINS(Floats, float)
KOKKOS_CLANG_BINS(Doubles, double)

/// Copies every \p Step th word of the gaps, from word \p First.
extern "C" void kokkosCarry(const Gaps &Runs, char *To, const char *From,
                            uint32_t First, uint32_t Step) {
#pragma nounroll
  for (uint32_t Word = First; Word < Runs.allWords(); Word += Step) {
    std::int64_t At =
        Runs.Offset + Word % static_cast<uint32_t>(Runs.Words) * Runs.WordBytes;
    uint32_t Run = Word / static_cast<uint32_t>(Runs.Words);
#pragma unroll
    for (int Level = 0; Level < MaxRank; ++Level) {
      At +=
          Run % static_cast<uint32_t>(Runs.Counts[Level]) * Runs.Strides[Level];
      Run /= static_cast<uint32_t>(Runs.Counts[Level]);
    }
    if (Runs.WordBytes == 8)
      *reinterpret_cast<uint64_t *>(To + At) =
          *reinterpret_cast<const uint64_t *>(From + At);
    else
      *reinterpret_cast<uint32_t *>(To + At) =
          *reinterpret_cast<const uint32_t *>(From + At);
  }
}

/// Stores the granules of \p Cell that \p Mask has bits for, \p Place granules
/// past \p Base. Left to itself each thread would write to its own sector, so a
/// whole warp first passes its cells through \p Room and then stores
/// neighbouring granules side by side.
template <class T>
static void storeCell(T *Base, uint32_t Place, const T *Cell, uint32_t Granules,
                      uint32_t Mask, bool IsWarpWhole, T *Room) {
  const unsigned Lane = kokkosThread() % WarpSize;
  const unsigned Pitch = coalescingPitch(Granules);
#pragma unroll
  for (uint32_t Each = 0; Each < Granules; ++Each) {
    if (IsWarpWhole)
      Room[Lane * Pitch + Each] = Cell[Each];
    else if (Mask >> Each & 1)
      Base[Place + Each] = Cell[Each];
  }
  if (!IsWarpWhole)
    return;
  kokkosSyncLanes(~0U);
#pragma unroll
  for (uint32_t Turn = 0; Turn < Granules; ++Turn) {
    const unsigned Owner = (Turn * WarpSize + Lane) / Granules;
    const unsigned Part = (Turn * WarpSize + Lane) % Granules;
    const uint32_t At = kokkosShuffle(~0U, Place, Owner);
    if (kokkosShuffle(~0U, Mask, Owner) >> Part & 1)
      Base[At + Part] = Room[Owner * Pitch + Part];
  }
  kokkosSyncLanes(~0U);
}

extern "C" void kokkosStoreCell(void *Base, uint32_t Place, const void *Cell,
                                uint32_t Granule, uint32_t Granules,
                                uint32_t Mask, uint32_t IsWarpWhole,
                                uint32_t RoomAt, uint32_t RoomBytes) {
  void *Room =
      kokkosSharedMemory() + RoomAt + kokkosThread() / WarpSize * RoomBytes;
  auto Store = [&]<class T>(T) {
    storeCell(static_cast<T *>(Base), Place, static_cast<const T *>(Cell),
              Granules, Mask, IsWarpWhole, static_cast<T *>(Room));
  };
  Granule == 8 ? Store(uint64_t{}) : Store(uint32_t{});
}
