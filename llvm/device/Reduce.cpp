// parallel_reduce, in one launch. Each block folds a run of iterations and
// leaves a partial value; the block that finishes last folds those. The order
// of the joins is the tree in docs/reductions.md, and must not change.

#include "Iterate.h"
#include "Values.h"

using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

static void foldShare(const Grid &Launch, const void *Arguments, void *Value) {
  const uint64_t Share = Launch.IterationsPerThread * BlockSize;
  const uint64_t First = kokkosBlock() * Share;
  const uint64_t Left = Launch.Iterations - First;
  const uint64_t Mine =
      ((Left < Share ? Left : Share) + BlockSize - 1 - kokkosThread()) /
      BlockSize;
  for (uint32_t Step = 0; Step < static_cast<uint32_t>(Mine); ++Step) {
    const uint64_t Linear = First + kokkosThread() + uint64_t{Step} * BlockSize;
    if (KokkosTraits.TheDomain == Domain::Team)
      kokkosJoin(Arguments, Value,
                 Launch.TeamValues + Linear * valueBytes(Launch));
    else
      runIteration(Launch, Arguments, Value, Linear);
  }
}

/// Called by all threads once the first has stored the block's partial value.
static bool isLastBlock(const Grid &Launch) {
  auto *IsLast = reinterpret_cast<bool *>(kokkosSharedMemory());
  if (kokkosThread() == 0) {
    kokkosFenceDevice();
    *IsLast = __atomic_fetch_add(Launch.FinishedBlocks, 1, __ATOMIC_RELAXED) ==
              kokkosBlockCount() - 1;
    if (*IsLast) {
      *Launch.FinishedBlocks = 0;
      kokkosFenceDevice();
    }
  }
  kokkosSyncBlock();
  return *IsLast;
}

/// Leaves the join of the first \p Lanes values of a warp in its first thread.
static void joinWarp(const void *Arguments, Registers &Value, unsigned Lanes) {
#pragma unroll
  for (unsigned Distance = Lanes / 2; Distance > 0; Distance /= 2) {
    const Registers Other = Value.shuffle(kokkosThread() + Distance);
    kokkosJoin(Arguments, Value.Words, Other.Words);
  }
}

static void joinBlock(const void *Arguments, Registers &Value) {
  constexpr unsigned Warps = BlockSize / WarpSize;
  char *Slots = kokkosSharedMemory() + SharedFlagBytes;
  joinWarp(Arguments, Value, WarpSize);
  if (kokkosThread() % WarpSize == 0)
    Value.store(Slots, kokkosThread() / WarpSize);
  kokkosSyncBlock();
  if (kokkosThread() < WarpSize) {
    Value.load(Slots, kokkosThread() % Warps);
    joinWarp(Arguments, Value, Warps);
  }
}

static void finish(const Grid &Launch, const void *Arguments,
                   Registers &Value) {
  if (kokkosThread() != 0)
    return;
  kokkosFinal(Arguments, Value.Words);
  publish(Launch, Value.Words, KokkosTraits.ValueBytes);
}

extern "C" void kokkosRunReduce(const Grid &Launch, const void *Arguments) {
  // Apart from Value, which is cut into words, so that it keeps its own type.
  Registers Share;
  Share.init(Arguments);
  foldShare(Launch, Arguments, Share.Words);
  Registers Value;
  __builtin_memcpy(Value.Words, Share.Words, Registers::wordCount() * 4);
  // As on stock Kokkos, an empty range joins nothing.
  if (Launch.Iterations > 0)
    joinBlock(Arguments, Value);

  if (kokkosBlockCount() > 1) {
    if (kokkosThread() == 0)
      Value.store(Launch.Partials, kokkosBlock());
    if (!isLastBlock(Launch))
      return;
    Value.init(Arguments);
    for (unsigned Block = kokkosThread(); Block < kokkosBlockCount();
         Block += BlockSize) {
      Registers Partial;
      Partial.load(Launch.Partials, Block);
      kokkosJoin(Arguments, Value.Words, Partial.Words);
    }
    joinBlock(Arguments, Value);
  }
  finish(Launch, Arguments, Value);
}

/// Gives the bits of kokkosRunReduce, for up to 256 blocks of one iteration a
/// thread, with each of their warps as a block of its own.
extern "C" void kokkosRunNarrowReduce(const Grid &Launch,
                                      const void *Arguments) {
  constexpr unsigned Warps = BlockSize / WarpSize;
  Registers Share;
  Share.init(Arguments);
  if (const uint64_t Linear = threadInGrid(); Linear < Launch.Iterations)
    runIteration(Launch, Arguments, Share.Words, Linear);
  Registers Value;
  Value.assign(Share);
  joinWarp(Arguments, Value, WarpSize);
  if (kokkosThread() == 0)
    Value.store(Launch.Partials, kokkosBlock());
  kokkosSyncBlock();
  if (!isLastBlock(Launch))
    return;

  auto JoinBlockNumbered = [&](unsigned Block, Registers &Into) {
    Registers Parts[Warps];
#pragma unroll
    for (unsigned Warp = 0; Warp < Warps; ++Warp)
      Parts[Warp].load(Launch.Partials, Block * Warps + Warp);
#pragma unroll
    for (unsigned Distance = Warps / 2; Distance > 0; Distance /= 2)
#pragma unroll
      for (unsigned Warp = 0; Warp < Distance; ++Warp)
        kokkosJoin(Arguments, Parts[Warp].Words, Parts[Warp + Distance].Words);
    Into.assign(Parts[0]);
  };
  const unsigned Blocks = kokkosBlockCount() / Warps;
  if (Blocks == 1) {
    JoinBlockNumbered(0, Value);
  } else {
    // This warp plays each warp of the last block in turn, and its first eight
    // threads keep their results.
    for (unsigned Warp = 0; Warp < Warps; ++Warp) {
      Registers Played;
      Played.init(Arguments);
      if (const unsigned Block = Warp * WarpSize + kokkosThread();
          Block < Blocks) {
        Registers Partial;
        JoinBlockNumbered(Block, Partial);
        kokkosJoin(Arguments, Played.Words, Partial.Words);
      }
      joinWarp(Arguments, Played, WarpSize);
      const Registers Result = Played.shuffle(0);
      if (kokkosThread() % Warps == Warp)
        Value.assign(Result);
    }
    joinWarp(Arguments, Value, Warps);
  }
  finish(Launch, Arguments, Value);
}

/// Joins \p Count slots, \p Stride bytes apart, into the first, by halving.
static void joinInMemory(const void *Arguments, char *Slots, uint64_t Stride,
                         unsigned Count) {
  while (Count > 1) {
    const unsigned Half = (Count + 1) / 2;
    kokkosSyncBlock();
    for (unsigned Slot = kokkosThread(); Slot + Half < Count; Slot += BlockSize)
      kokkosJoin(Arguments, Slots + Slot * Stride,
                 Slots + (Slot + Half) * Stride);
    Count = Half;
  }
}

extern "C" void kokkosRunReduceInMemory(const Grid &Launch,
                                        const void *Arguments) {
  const uint64_t SlotBytes = memorySlotBytes(Launch.ValueBytes);
  const uint64_t BlockBytes = SlotBytes * BlockSize;
  char *Slots = Launch.Partials + kokkosBlock() * BlockBytes;
  char *Mine = Slots + kokkosThread() * SlotBytes;

  // Local memory is interleaved across threads and stays in their cache.
  alignas(64) uint64_t Local[MaxLocalValueBytes / 8];
  const bool IsLocal = SlotBytes <= sizeof(Local);
  void *Value = IsLocal ? static_cast<void *>(Local) : Mine;
  kokkosInit(Arguments, Value);
  foldShare(Launch, Arguments, Value);
  if (IsLocal)
    for (uint64_t Word = 0; Word < SlotBytes / 8; ++Word)
      reinterpret_cast<uint64_t *>(Mine)[Word] = Local[Word];

  joinInMemory(Arguments, Slots, SlotBytes,
               Launch.Iterations > 0 ? BlockSize : 1);
  if (!isLastBlock(Launch))
    return;
  joinInMemory(Arguments, Launch.Partials, BlockBytes, kokkosBlockCount());
  if (kokkosThread() == 0) {
    kokkosFinal(Arguments, Launch.Partials);
    publish(Launch, Launch.Partials, Launch.ValueBytes);
  }
}
