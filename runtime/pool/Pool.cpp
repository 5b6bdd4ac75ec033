#include "runtime/pool/Pool.h"

#include "common/Kernel.h"
#include "runtime/Fatal.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <omp.h>

using namespace llvm;
using namespace kokkos_clang;
using std::int64_t;
using std::uint64_t;

/// Where share \p Part of \p Parts equal ones starts.
static uint64_t shareStart(uint64_t Total, uint64_t Part, uint64_t Parts) {
  return Total / Parts * Part + std::min(Part, Total % Parts);
}

namespace {

/// A launch as a row of units: the iterations of a range, or the tiles of an
/// MDRange, which stock Kokkos gives whole to one thread and so do we.
class Units {
public:
  explicit Units(const Launch &Call)
      : Call(Call), Rank(Call.Code->Traits->Rank),
        IsTiled(Call.Code->Traits->TheDomain == Domain::Box) {
    for (int D = 0; D < Rank; ++D) {
      const uint64_t Extent =
          uint64_t(Call.Bounds.Upper[D]) - uint64_t(Call.Bounds.Lower[D]);
      Along[D] = IsTiled && Extent ? divideCeil(Extent, Call.Tile[D]) : Extent;
      Count *= Along[D];
    }
  }

  uint64_t count() const { return Count; }
  uint64_t perDynamicChunk() const {
    return IsTiled ? 1 : std::max<int64_t>(Call.Tile[0], 1);
  }

  void run(uint64_t First, uint64_t End, void *Value) const {
    const bool InOrder = Call.Threads <= 1;
    if (IsTiled) {
      for (uint64_t Tile = First; Tile < End; ++Tile)
        Call.Host->Run(Call.Closure, Value, tile(Tile), InOrder);
    } else if (First < End) {
      const uint64_t Lower = Call.Bounds.Lower[0];
      Call.Host->Run(Call.Closure, Value,
                     {{int64_t(Lower + First)}, {int64_t(Lower + End)}},
                     InOrder);
    }
  }

private:
  Box tile(uint64_t Number) const {
    Box Tile{};
    for (int Place = 0; Place < Rank; ++Place) {
      const int D = Call.TilesFromLeft ? Place : Rank - 1 - Place;
      Tile.Lower[D] =
          Call.Bounds.Lower[D] + int64_t(Number % Along[D]) * Call.Tile[D];
      Tile.Upper[D] =
          std::min(Tile.Lower[D] + Call.Tile[D], Call.Bounds.Upper[D]);
      Number /= Along[D];
    }
    return Tile;
  }

  const Launch &Call;
  int Rank;
  bool IsTiled;
  uint64_t Along[MaxRank] = {};
  uint64_t Count = 1;
};

struct alignas(64) CacheLine {
  char Bytes[64];
};

} // namespace

/// Calls \p Work on stretches that together make up [0, Count).
template <class Function>
static void spread(const Launch &Call, uint64_t Count, uint64_t DynamicChunk,
                   const Function &Work) {
  if (Call.Threads == 0)
    return Work(0, Count);
  if (Call.DynamicSchedule) {
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(Call.Threads)
    for (uint64_t First = 0; First < Count; First += DynamicChunk)
      Work(First, std::min(First + DynamicChunk, Count));
    return;
  }
#pragma omp parallel num_threads(Call.Threads)
  Work(shareStart(Count, omp_get_thread_num(), omp_get_num_threads()),
       shareStart(Count, omp_get_thread_num() + 1, omp_get_num_threads()));
}

/// The top of the CPU's reduction tree: see docs/reductions.md.
static uint64_t chunkCount(uint64_t Units, uint64_t ValueBytes) {
  const uint64_t ForWork = std::clamp<uint64_t>(Units / 1024, 64, 1024);
  const uint64_t ForMemory =
      std::max<uint64_t>((1 << 20) / std::max<uint64_t>(ValueBytes, 1), 16);
  return std::clamp<uint64_t>(Units, 1, std::min(ForWork, ForMemory));
}

static void reduce(const Launch &Call, const Units &All) {
  const HostCode &Code = *Call.Host;
  const uint64_t Chunks =
      Call.Threads <= 1 ? 1 : chunkCount(All.count(), Call.ValueBytes);
  SmallVector<CacheLine, 16> Storage(
      Chunks * Call.ValueBytes / sizeof(CacheLine) + 1);
  auto Partial = [&](uint64_t Chunk) {
    return reinterpret_cast<char *>(Storage.data()) + Chunk * Call.ValueBytes;
  };
  spread(Call, Chunks, 1, [&](uint64_t First, uint64_t End) {
    for (uint64_t Chunk = First; Chunk < End; ++Chunk) {
      Code.Init(Call.Closure, Partial(Chunk));
      All.run(shareStart(All.count(), Chunk, Chunks),
              shareStart(All.count(), Chunk + 1, Chunks), Partial(Chunk));
    }
  });
  for (uint64_t Chunk = 1; Chunk < Chunks; ++Chunk)
    Code.Join(Call.Closure, Partial(0), Partial(Chunk));
  Code.Final(Call.Closure, Partial(0));
  if (Call.Result)
    Code.Assign(Call.Closure, Call.Result, Partial(0));
}

void pool::run(const Launch &Call) {
  const Units All(Call);
  if (Call.Code->Traits->ThePattern == Pattern::Reduce)
    reduce(Call, All);
  else if (All.count() > 0)
    spread(Call, All.count(), All.perDynamicChunk(),
           [&](uint64_t First, uint64_t End) { All.run(First, End, nullptr); });
}

/// Splits bytes as a kernel's range is split, so that each page is first
/// touched by the thread that will use it.
template <class Function>
static void spreadBytes(size_t Bytes, const Function &Work) {
  constexpr size_t WorthThreads = 128 << 10;
  if (Bytes < WorthThreads)
    return Work(0, Bytes);
  Launch Everyone{};
  Everyone.Threads = omp_get_max_threads();
  spread(Everyone, Bytes, 0, Work);
}

void pool::zero(char *To, size_t Bytes) {
  spreadBytes(Bytes, [&](size_t First, size_t End) {
    std::memset(To + First, 0, End - First);
  });
}

void pool::copy(char *To, const char *From, size_t Bytes) {
  spreadBytes(Bytes, [&](size_t First, size_t End) {
    std::memmove(To + First, From + First, End - First);
  });
}

void pool::checkOpenMP() {
  auto LibraryOf = [](const char *Symbol) {
    Dl_info Found{};
    dladdr(dlsym(RTLD_DEFAULT, Symbol), &Found);
    return StringRef(Found.dli_fname);
  };
  // libgomp would tell each of libomp's threads that it is thread 0.
  const StringRef Asked = LibraryOf("omp_get_thread_num");
  if (Asked != LibraryOf("__kmpc_fork_call"))
    fatal(Asked + " was loaded before LLVM's libomp, which would give wrong "
                  "results; link with kokkos-clang++, or put -lomp first");
}
