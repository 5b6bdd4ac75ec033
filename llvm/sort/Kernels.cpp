// A radix sort that reads and writes the keys once for each byte of them, after
// Adinets and Merrill's "Onesweep".
//
// A pass orders the keys by one digit, and keeps the order of those that tie.
// Each block takes a tile, and must learn where in the output its keys go. With
// tiles of four, and digits from 0 to 2:
//
//   tiles      2 0 1 0 | 1 1 0 2 | 0 2 2 1
//   counts     2,1,1   | 1,2,1   | 1,1,2      in all 4,4,4
//   starts     0,4,8   | 2,5,9   | 3,7,10
//
// One kernel finds the totals of every digit beforehand, which give the first
// tile's starts. Any other tile posts its counts at once, then adds up the
// notices of the tiles before it, back to one that has posted its ends, and
// posts its own ends. Tiles are handed out in order, so a block only waits for
// blocks that have started.

#include "common/RadixSort.h"
#include "llvm/device/Primitives.h"

using namespace kokkos_clang;
using namespace kokkos_clang::radix;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

static constexpr uint32_t AllLanes = ~0U;

/// A notice is 0 until it is posted. Then it is a count plus 1, or an end with
/// this bit.
static constexpr uint32_t IsEnd = MaxKeys + 1;

static unsigned lane() { return kokkosThread() % WarpSize; }
static unsigned warp() { return kokkosThread() / WarpSize; }

template <class Key> static Key signFlips(const Step &Sort, Key Bits) {
  return Bits >> (8 * sizeof(Key) - 1) ? Sort.FlippedIfNegative : 0;
}

template <class Key> static Key encode(const Step &Sort, Key Bits) {
  return Bits ^ signFlips(Sort, Bits) ^ Sort.Flipped;
}

template <class Key> static Key decode(const Step &Sort, Key Code) {
  const Key Bits = Code ^ Sort.Flipped;
  return Bits ^ signFlips(Sort, Bits);
}

template <class Key> static unsigned binOf(Key Code, unsigned Digit) {
  return Code >> 8 * Digit & (Bins - 1);
}

template <class Key> static void countDigits(const Step &Sort) {
  constexpr unsigned Digits = digitCount(sizeof(Key));
  constexpr unsigned Batch = 8;
  auto *Counts = reinterpret_cast<uint32_t (*)[Bins]>(kokkosSharedMemory());
  const auto *Keys = static_cast<const Key *>(Sort.Keys[0]);
  const unsigned Me = kokkosThread();
  for (unsigned Digit = 0; Digit < Digits; ++Digit)
    Counts[Digit][Me] = 0;
  for (uint32_t Tile = kokkosBlock(); Tile < Sort.TileCount;
       Tile += kokkosBlockCount())
    Sort.Notices[0][Tile * Bins + Me] = 0;
  kokkosSyncBlock();

  for (uint32_t First = kokkosBlock() * Batch * Threads + Me;
       First < Sort.KeyCount; First += kokkosBlockCount() * Batch * Threads) {
    Key Mine[Batch];
#pragma unroll
    for (unsigned I = 0; I < Batch; ++I)
      Mine[I] =
          First + I * Threads < Sort.KeyCount ? (Keys + First)[I * Threads] : 0;
#pragma unroll
    for (unsigned I = 0; I < Batch; ++I)
      if (First + I * Threads < Sort.KeyCount)
#pragma unroll
        for (unsigned Digit = 0; Digit < Digits; ++Digit)
          __atomic_fetch_add(
              &Counts[Digit][binOf(encode(Sort, Mine[I]), Digit)], 1,
              __ATOMIC_RELAXED);
  }
  kokkosSyncBlock();

  const Key Sample = encode(Sort, Keys[0]);
  for (unsigned Digit = 0; Digit < Digits; ++Digit) {
    const uint32_t Count = Counts[Digit][Me];
    if (Count == 0)
      continue;
    __atomic_fetch_add(&Sort.Sums->Keys[Digit][Me], Count, __ATOMIC_RELAXED);
    if (Me != binOf(Sample, Digit))
      reinterpret_cast<uint8_t *>(&Sort.Sums->Varying)[Digit] = 1;
  }
}

/// The digits that get a pass, in the form of Totals::Varying: those in which
/// keys differ, and one more if that makes their number even.
static uint64_t digitsToSort(const Step &Sort) {
  const uint64_t Varying = Sort.Sums->Varying;
  const uint64_t Constant = Varying ^ 0x0101010101010101;
  return __builtin_popcountll(Varying) % 2 ? Varying | (Constant & -Constant)
                                           : Varying;
}

/// Counts one key of each lane. Returns how many of its bin came before it.
static uint32_t rankInWarp(uint32_t *Counts, unsigned Bin) {
  const uint32_t Peers = kokkosMatchByte(Bin);
  const uint32_t Rank =
      Counts[Bin] + __builtin_popcount(Peers & ((1U << lane()) - 1));
  kokkosSyncLanes(AllLanes);
  if (Peers >> lane() == 1)
    Counts[Bin] = Rank + 1;
  kokkosSyncLanes(AllLanes);
  return Rank;
}

/// The sum of what the block's earlier threads gave.
static uint32_t sumBefore(PassShared &Shared, uint32_t Mine) {
  uint32_t Sum = Mine;
#pragma unroll
  for (unsigned Distance = 1; Distance < WarpSize; Distance *= 2) {
    const uint32_t Other =
        kokkosShuffle(AllLanes, Sum, (lane() - Distance) % WarpSize);
    Sum += lane() >= Distance ? Other : 0;
  }
  if (lane() == WarpSize - 1)
    Shared.WarpTotals[warp()] = Sum;
  kokkosSyncBlock();
#pragma unroll
  for (unsigned Warp = 0; Warp < Warps; ++Warp)
    Sum += Warp < warp() ? Shared.WarpTotals[Warp] : 0;
  return Sum - Mine;
}

/// Where one bin of \p Tile starts, given that bin's notices. The first tile
/// posts only its end, so the search stops there at the latest.
static uint32_t lookBack(const volatile uint32_t *Notices, uint32_t Tile) {
  // Reading several at once keeps up with the rate at which tiles start.
  constexpr unsigned Window = 4;
  uint32_t Start = 0;
  for (;; Tile -= Window) {
    uint32_t Seen[Window];
#pragma unroll
    for (unsigned I = 0; I < Window; ++I)
      Seen[I] = I < Tile ? Notices[(Tile - 1 - I) * Bins] : 0;
#pragma unroll
    for (unsigned I = 0; I < Window; ++I) {
      while (Seen[I] == 0)
        Seen[I] = Notices[(Tile - 1 - I) * Bins];
      if (Seen[I] & IsEnd)
        return Start + (Seen[I] - IsEnd);
      Start += Seen[I] - 1;
    }
  }
}

namespace {

/// One block's share of a pass. Keys go through shared memory, in their new
/// order, so that neighbouring threads write to neighbouring addresses.
template <class Key, class Value, bool HasValues> class TileMover {
public:
  explicit TileMover(const Step &Sort) : Sort(Sort) {}

  void run() {
    if (!takeTile())
      return;
    loadAndRank();
    kokkosSyncBlock();
    postCounts();
    kokkosSyncBlock();
    stageKeys();
    if (HasValues)
      load(Values, Sort.Values, Value{});
    postEnds();
    kokkosSyncBlock();
    storeKeys();
    if (HasValues)
      moveValues();
  }

private:
  static constexpr unsigned TileKeys =
      tileKeys(sizeof(Key), HasValues ? sizeof(Value) : 0);
  static constexpr unsigned Rows = TileKeys / Threads;

  template <class T> T *source(T *const (&Pair)[2]) const {
    return IsReturning ? Pair[1] : Pair[0];
  }
  template <class T> T *destination(T *const (&Pair)[2]) const {
    return IsReturning ? Pair[0] : Pair[1];
  }
  template <class T> T *staged() const {
    return reinterpret_cast<T *>(&Shared + 1);
  }
  volatile uint32_t *notices() const {
    return source(Sort.Notices) + kokkosThread();
  }
  /// A warp has a stretch of the tile, and reads it a row at a time.
  static unsigned firstOfWarp() { return warp() * Rows * WarpSize; }
  bool warpHasKeys() const { return firstOfWarp() < KeysLeft; }

  bool takeTile() {
    const uint64_t Digits = digitsToSort(Sort);
    if (kokkosThread() == 0)
      Shared.Tile = __atomic_fetch_add(&Sort.Sums->TilesTaken[Sort.Digit], 1,
                                       __ATOMIC_RELAXED);
    if (!binOf(Digits, Sort.Digit))
      return false;
    IsReturning =
        __builtin_popcountll(Digits & ((1ULL << 8 * Sort.Digit) - 1)) % 2;
    for (uint32_t (&OfWarp)[Bins] : Shared.Counts)
      OfWarp[kokkosThread()] = 0;
    kokkosSyncBlock();
    Tile = Shared.Tile;
    KeysLeft = Sort.KeyCount - Tile * TileKeys;
    // Readies them for the next pass.
    destination(Sort.Notices)[Tile * Bins + kokkosThread()] = 0;
    return true;
  }

  template <class T>
  void load(T (&Into)[Rows], void *const (&Pair)[2], T Padding) const {
    const unsigned First = firstOfWarp() + lane();
    const T *From = static_cast<T *>(source(Pair)) + (Tile * TileKeys + First);
#pragma unroll
    for (unsigned Row = 0; Row < Rows; ++Row)
      Into[Row] =
          First + Row * WarpSize < KeysLeft ? From[Row * WarpSize] : Padding;
  }

  void loadAndRank() {
    // The last tile is padded with keys that stay behind all others.
    load(Codes, Sort.Keys, decode(Sort, static_cast<Key>(-1)));
    if (!warpHasKeys())
      return;
#pragma unroll
    for (unsigned Row = 0; Row < Rows; ++Row) {
      Codes[Row] = encode(Sort, Codes[Row]);
      Places[Row] =
          rankInWarp(Shared.Counts[warp()], binOf(Codes[Row], Sort.Digit));
    }
  }

  /// Also turns each warp's counts into its starts within the tile.
  void postCounts() {
    const unsigned Bin = kokkosThread();
    uint32_t Before[Warps];
#pragma unroll
    for (unsigned Warp = 0; Warp < Warps; ++Warp) {
      Before[Warp] = BinCount;
      BinCount += Shared.Counts[Warp][Bin];
    }
    if (Tile > 0)
      notices()[Tile * Bins] = BinCount + 1;
    BinStart = sumBefore(Shared, BinCount);
#pragma unroll
    for (unsigned Warp = 0; Warp < Warps; ++Warp)
      Shared.Counts[Warp][Bin] = BinStart + Before[Warp];
  }

  void stageKeys() {
    if (!warpHasKeys())
      return;
#pragma unroll
    for (unsigned Row = 0; Row < Rows; ++Row) {
      Places[Row] += Shared.Counts[warp()][binOf(Codes[Row], Sort.Digit)];
      staged<Key>()[Places[Row]] = Codes[Row];
    }
  }

  void postEnds() {
    const unsigned Bin = kokkosThread();
    const uint32_t Start =
        Tile == 0 ? sumBefore(Shared, Sort.Sums->Keys[Sort.Digit][Bin])
                  : lookBack(notices(), Tile);
    notices()[Tile * Bins] = (Start + BinCount) | IsEnd;
    Shared.Shifts[Bin] = Start - BinStart;
  }

  void storeKeys() {
    auto *To = static_cast<Key *>(destination(Sort.Keys));
#pragma unroll
    for (unsigned Row = 0; Row < Rows; ++Row) {
      const unsigned Place = Row * Threads + kokkosThread();
      const Key Code = staged<Key>()[Place];
      Targets[Row] = Shared.Shifts[binOf(Code, Sort.Digit)] + Place;
      if (Place < KeysLeft)
        To[Targets[Row]] = decode(Sort, Code);
    }
  }

  void moveValues() {
    kokkosSyncBlock();
    if (warpHasKeys())
#pragma unroll
      for (unsigned Row = 0; Row < Rows; ++Row)
        staged<Value>()[Places[Row]] = Values[Row];
    kokkosSyncBlock();
    auto *To = static_cast<Value *>(destination(Sort.Values));
#pragma unroll
    for (unsigned Row = 0; Row < Rows; ++Row) {
      const unsigned Place = Row * Threads + kokkosThread();
      if (Place < KeysLeft)
        To[Targets[Row]] = staged<Value>()[Place];
    }
  }

  const Step &Sort;
  PassShared &Shared = *reinterpret_cast<PassShared *>(kokkosSharedMemory());
  /// Whether this pass goes from the second buffer to the first.
  bool IsReturning = false;
  uint32_t Tile = 0;
  /// In this tile and those after it.
  uint32_t KeysLeft = 0;
  // Of the bin that has this thread's number, within the tile.
  uint32_t BinCount = 0;
  uint32_t BinStart = 0;
  // What this thread read, and where in the tile it belongs.
  Key Codes[Rows];
  Value Values[Rows];
  uint32_t Places[Rows];
  /// Where in the output this thread writes.
  uint32_t Targets[Rows];
};

} // namespace

template <class Word>
static void copyWords(char *To, const char *From, uint64_t Bytes) {
  for (uint64_t I = 0; I < Bytes / sizeof(Word); ++I)
    reinterpret_cast<Word *>(To)[I] = reinterpret_cast<const Word *>(From)[I];
}

// Each of these becomes a kernel. RadixSorter.cpp finds them by name.

extern "C" void gather(const Gather &Move) {
  const uint32_t Index = kokkosBlock() * Threads + kokkosThread();
  if (Index >= Move.Count)
    return;
  char *To = Move.To + Index * Move.ToStride;
  if (!Move.From) {
    *reinterpret_cast<uint32_t *>(To) = Index;
    return;
  }
  const char *From =
      Move.From + (Move.Order ? Move.Order[Index] : Index) * Move.FromStride;
  if (Move.WordBytes == 8)
    copyWords<uint64_t>(To, From, Move.ElementBytes);
  else if (Move.WordBytes == 4)
    copyWords<uint32_t>(To, From, Move.ElementBytes);
  else
    copyWords<uint8_t>(To, From, Move.ElementBytes);
}

#define KERNELS_FOR(Bytes, Key)                                                \
  extern "C" void count##Bytes(const Step &Sort) { countDigits<Key>(Sort); }   \
  extern "C" void pass##Bytes##With0(const Step &Sort) {                       \
    TileMover<Key, uint32_t, false>(Sort).run();                               \
  }                                                                            \
  extern "C" void pass##Bytes##With4(const Step &Sort) {                       \
    TileMover<Key, uint32_t, true>(Sort).run();                                \
  }                                                                            \
  extern "C" void pass##Bytes##With8(const Step &Sort) {                       \
    TileMover<Key, uint64_t, true>(Sort).run();                                \
  }
KERNELS_FOR(1, uint8_t)
KERNELS_FOR(2, uint16_t)
KERNELS_FOR(4, uint32_t)
KERNELS_FOR(8, uint64_t)
