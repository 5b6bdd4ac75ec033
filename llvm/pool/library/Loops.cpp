// The loops around a kernel on the pool. The order of their joins is the tree
// in docs/reductions.md, and must not depend on how the kernel is optimised.

#include "Primitives.h"

using namespace kokkos_clang;
using std::int64_t;
using std::uint64_t;

namespace {

/// Indices in the order of the Grid's axes. The runtime sees to it that they
/// fit, and LLVM then knows that a kernel's own int does not wrap.
struct Point {
  int Along[MaxRank] = {};

  void call(BodyFunction &Pass, const void *Arguments, void *Value) const {
    int64_t Index[MaxRank] = {};
#pragma unroll
    for (int Place = 0; Place < MaxRank; ++Place)
      Index[KokkosTraits.Order[Place]] = Along[Place];
    Pass(Arguments, Value, Index[0], Index[1], Index[2], Index[3], Index[4],
         Index[5]);
  }

  Point at(int First) const {
    Point Moved = *this;
    Moved.Along[0] = First;
    return Moved;
  }
};

struct alignas(64) LocalValue {
  char Bytes[MaxRegisterValueBytes];
};

} // namespace

static int lowerOf(const Axis &Along) { return static_cast<int>(Along.Lower); }

static int upperOf(const Axis &Along) {
  return static_cast<int>(Along.Lower + Along.Extent);
}

/// With a constant box, LLVM can then tell that the kernel's sums do not wrap.
static void assumeInRow(const Grid &Launch, int At, int Count, int Margin = 0) {
  const int First = lowerOf(Launch.Axes[0]) + Margin;
  const int Last = upperOf(Launch.Axes[0]) - Count - Margin;
  if (KokkosTraits.HasFixedBox) {
    __builtin_assume(At >= First);
    __builtin_assume(At <= Last);
  }
}

/// Calls \p Run with the start of each row, and the end of its first index. The
/// rows of a range make one call.
template <class Function>
static void forEachRow(const Grid &Launch, uint64_t First, uint64_t End,
                       const Function &Run) {
  if (First >= End)
    return;
  Point Start;
  const int Lower = lowerOf(Launch.Axes[0]);
  const int Upper = upperOf(Launch.Axes[0]);
  if (KokkosTraits.Rank == 1) {
    const auto Begin = static_cast<int>(Lower + First);
    const auto Stop = static_cast<int>(Lower + End);
    __builtin_assume(Begin >= Lower);
    __builtin_assume(Stop <= Upper);
    return Run(Start.at(Begin), Stop);
  }
  uint64_t Left = First;
#pragma unroll
  for (int Place = 1; Place < MaxRank; ++Place) {
    if (Place >= KokkosTraits.Rank)
      continue;
    const Axis &Along = Launch.Axes[Place];
    Start.Along[Place] = static_cast<int>(Along.Lower + Left % Along.Extent);
    Left /= Along.Extent;
  }
#pragma nounroll
  for (uint64_t Row = First; Row < End; ++Row) {
    Run(Start.at(Lower), Upper);
    bool Carries = true;
#pragma unroll
    for (int Place = 1; Place < MaxRank; ++Place) {
      if (Place >= KokkosTraits.Rank)
        continue;
      Start.Along[Place] += Carries;
      Carries = Place + 1 < KokkosTraits.Rank &&
                Start.Along[Place] == upperOf(Launch.Axes[Place]);
      if (Carries)
        Start.Along[Place] = lowerOf(Launch.Axes[Place]);
    }
  }
}

/// One lane of a strip.
extern "C" void kokkosStrip(const void *__restrict Arguments,
                            void *__restrict Values, int64_t I0, int64_t I1,
                            int64_t I2, int64_t I3, int64_t I4, int64_t I5) {
  int64_t Index[MaxRank] = {I0, I1, I2, I3, I4, I5};
  int64_t &Moving = Index[KokkosTraits.Order[0]];
  Moving = static_cast<int>(Moving) + static_cast<int>(kokkosLane());
  kokkosBody(Arguments,
             static_cast<char *>(Values) +
                 kokkosLane() * KokkosTraits.ValueBytes,
             Index[0], Index[1], Index[2], Index[3], Index[4], Index[5]);
}

/// Returns where the whole strips end.
static int runStrips(const Grid &Launch, const void *Arguments, void *Values,
                     const Point &Start, int End) {
  constexpr int Lanes = StripLanes;
  int At = Start.Along[0];
#pragma nounroll
  for (; At <= End - Lanes; At += Lanes) {
    assumeInRow(Launch, At, Lanes);
    Start.at(At).call(kokkosStrip, Arguments, Values);
  }
  return At;
}

static void runRow(const Grid &Launch, const void *Arguments,
                   const Point &Start, int End) {
  int Begin = KokkosLoops.UsesStrips
                  ? runStrips(Launch, Arguments, nullptr, Start, End)
                  : Start.Along[0];
  const int Lower = lowerOf(Launch.Axes[0]);
  const int Last = upperOf(Launch.Axes[0]) - 1;
  if (KokkosLoops.PeelsEnds) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (int At = Lower; At <= Last; At += Last > Lower ? Last - Lower : 1)
      if (Begin <= At && At < End)
        Start.at(At).call(kokkosBody, Arguments, nullptr);
    Begin = Begin > Lower ? Begin : Lower + 1;
    End = End < Last ? End : Last;
  }
  for (int At = Begin; At < End; ++At) {
    kokkosIndependent();
    assumeInRow(Launch, At, 1, KokkosLoops.PeelsEnds);
    Start.at(At).call(kokkosBody, Arguments, nullptr);
  }
}

template <class Function>
static void withBins(const void *Arguments, const Function &Run) {
  if (KokkosTraits.HasBins)
    kokkosOpenBins();
  Run();
  if (KokkosTraits.HasBins)
    kokkosCloseBins(Arguments);
}

extern "C" void kokkosPoolFor(const Grid &Launch, const void *Arguments) {
  withBins(Arguments, [&] {
    forEachRow(Launch, kokkosPortion()->First, kokkosPortion()->End,
               [&](const Point &Start, int End) {
                 runRow(Launch, Arguments, Start, End);
               });
  });
}

static char *slot(const Grid &Launch, uint64_t Number) {
  return kokkosPortion()->Values + Number * valuePitch(KokkosTraits, Launch);
}

/// Calls \p Run with each of the portion's chunks, and its first and end rows.
template <class Function>
static void forEachChunk(const Grid &Launch, const Function &Run) {
  const uint64_t Rows = rowCount(Launch, KokkosTraits.Rank);
#pragma nounroll
  for (uint64_t Chunk = kokkosPortion()->First; Chunk < kokkosPortion()->End;
       ++Chunk) {
    const uint64_t First = Chunk * Launch.IterationsPerThread;
    const uint64_t End = First + Launch.IterationsPerThread;
    Run(Chunk, First, End < Rows ? End : Rows);
  }
}

/// Has \p Fold take a value from init to its slot.
template <class Function>
static void foldInto(char *Slot, const void *Arguments, const Function &Fold) {
  LocalValue Local;
  const bool IsLocal = reducesInRegisters(KokkosTraits);
  void *Value = IsLocal ? Local.Bytes : Slot;
  kokkosInit(Arguments, Value);
  Fold(Value);
  if (IsLocal)
    __builtin_memcpy(Slot, Local.Bytes, KokkosTraits.ValueBytes);
}

static void foldInOrder(const Grid &Launch, BodyFunction &Pass,
                        const void *Arguments, void *Value, uint64_t First,
                        uint64_t End) {
  forEachRow(Launch, First, End, [&](const Point &Start, int Stop) {
    for (int At = Start.Along[0]; At < Stop; ++At) {
      if (KokkosTraits.ThePattern != Pattern::Scan || KokkosLoops.IsVersion)
        kokkosIndependent();
      assumeInRow(Launch, At, 1);
      Start.at(At).call(Pass, Arguments, Value);
    }
  });
}

static void foldInLanes(const Grid &Launch, const void *Arguments, char *Slot,
                        uint64_t First, uint64_t End) {
  alignas(64) char Values[StripLanes * sizeof(double)];
  auto ValueOf = [&](uint64_t Lane) {
    return Values + Lane * KokkosTraits.ValueBytes;
  };
#pragma unroll
  for (unsigned Lane = 0; Lane < StripLanes; ++Lane)
    kokkosInit(Arguments, ValueOf(Lane));
  forEachRow(Launch, First, End, [&](const Point &Start, int Stop) {
    const int Rest = runStrips(Launch, Arguments, Values, Start, Stop);
    __builtin_assume(Stop - Rest < static_cast<int>(StripLanes));
#pragma clang loop unroll(disable) vectorize(disable)
    for (int At = Rest; At < Stop; ++At)
      Start.at(At).call(kokkosBody, Arguments, ValueOf(0));
  });
#pragma unroll
  for (unsigned Distance = StripLanes / 2; Distance > 0; Distance /= 2)
#pragma unroll
    for (unsigned Lane = 0; Lane < StripLanes / 2; ++Lane)
      if (Lane < Distance)
        kokkosJoin(Arguments, ValueOf(Lane), ValueOf(Lane + Distance));
  __builtin_memcpy(Slot, Values, KokkosTraits.ValueBytes);
}

static void joinSlots(const Grid &Launch, const void *Arguments,
                      uint64_t Count) {
  LocalValue Local;
  const bool IsLocal = reducesInRegisters(KokkosTraits);
  void *Total = IsLocal ? Local.Bytes : slot(Launch, 0);
  if (IsLocal)
    __builtin_memcpy(Total, slot(Launch, 0), KokkosTraits.ValueBytes);
#pragma clang loop unroll(disable) vectorize(disable)
  for (uint64_t Each = 1; Each < Count; ++Each)
    kokkosJoin(Arguments, Total, slot(Launch, Each));
  kokkosFinal(Arguments, Total);
  if (Launch.Result)
    __builtin_memcpy(Launch.Result, Total,
                     IsLocal ? KokkosTraits.ValueBytes : Launch.ValueBytes);
}

extern "C" void kokkosPoolReduce(const Grid &Launch, const void *Arguments) {
  if (kokkosPortion()->ThePhase == Portion::Join)
    return joinSlots(Launch, Arguments, chunkCount(Launch, KokkosTraits.Rank));
  forEachChunk(Launch, [&](uint64_t Chunk, uint64_t First, uint64_t End) {
    if (!KokkosTraits.ShowsOrder &&
        (KokkosTraits.ValueBytes == 4 || KokkosTraits.ValueBytes == 8))
      return foldInLanes(Launch, Arguments, slot(Launch, Chunk), First, End);
    foldInto(slot(Launch, Chunk), Arguments, [&](void *Value) {
      foldInOrder(Launch, kokkosBody, Arguments, Value, First, End);
    });
  });
}

extern "C" void kokkosPoolScan(const Grid &Launch, const void *Arguments) {
  const uint64_t Bytes = KokkosTraits.ValueBytes;
  const uint64_t Chunks = chunkCount(Launch, 1);
  LocalValue Running;
  if (kokkosPortion()->ThePhase == Portion::Main) {
    forEachChunk(Launch, [&](uint64_t Chunk, uint64_t First, uint64_t End) {
      foldInto(slot(Launch, Chunk), Arguments, [&](void *Value) {
        foldInOrder(Launch, kokkosGather, Arguments, Value, First, End);
      });
    });
  } else if (kokkosPortion()->ThePhase == Portion::Join) {
    kokkosInit(Arguments, Running.Bytes);
#pragma nounroll
    for (uint64_t Chunk = 0; Chunk < Chunks; ++Chunk) {
      LocalValue Total;
      __builtin_memcpy(Total.Bytes, slot(Launch, Chunk), Bytes);
      __builtin_memcpy(slot(Launch, Chunk), Running.Bytes, Bytes);
      kokkosJoin(Arguments, Running.Bytes, Total.Bytes);
    }
  } else {
    forEachChunk(Launch, [&](uint64_t Chunk, uint64_t First, uint64_t End) {
      __builtin_memcpy(Running.Bytes, slot(Launch, Chunk), Bytes);
      foldInOrder(Launch, kokkosBody, Arguments, Running.Bytes, First, End);
      if (Chunk + 1 == Chunks && Launch.Result)
        __builtin_memcpy(Launch.Result, Running.Bytes, Bytes);
    });
  }
}

static const Context &contextOf(const void *Arguments) {
  return *reinterpret_cast<const Context *>(
      static_cast<const char *>(Arguments) + KokkosTraits.ContextOffset);
}

/// One member of each of the portion's teams.
extern "C" void kokkosMember(const Grid &Launch,
                             const void *__restrict Arguments) {
  const Context &Shared = contextOf(Arguments);
  auto RunTeams = [&](void *Value, uint64_t First, uint64_t End) {
#pragma nounroll
    for (auto Team = static_cast<int>(First); Team < static_cast<int>(End);
         ++Team) {
      // The last team had the same scratch.
      kokkosSync(Shared,
                 KokkosLoops.IsVersion ? MaxTeamSize : Shared.Team.Members);
      __builtin_assume(static_cast<unsigned>(Team) < Launch.Iterations);
      kokkosBody(Arguments, Value, Team, 0, 0, 0, 0, 0);
    }
  };
  if (KokkosTraits.ThePattern == Pattern::For)
    return RunTeams(nullptr, kokkosPortion()->First, kokkosPortion()->End);
  forEachChunk(Launch, [&](uint64_t Chunk, uint64_t First, uint64_t End) {
    foldInto(
        slot(Launch, Chunk * Shared.Team.Members + kokkosTeamRank(Shared, 0)),
        Arguments, [&](void *Value) { RunTeams(Value, First, End); });
  });
}

extern "C" void kokkosPoolTeams(const Grid &Launch, const void *Arguments) {
  if (KokkosTraits.ThePattern == Pattern::For ||
      kokkosPortion()->ThePhase == Portion::Main)
    return withBins(Arguments, [&] { kokkosMember(Launch, Arguments); });
  joinSlots(Launch, Arguments,
            chunkCount(Launch, 1) * contextOf(Arguments).Team.Members);
}
