// Kernels that cannot be fused can still share the cache. Each thread takes a
// block of the outermost index, and goes through it a tile at a time. A kernel
// keeps behind those that it depends on, and away from the block's ends:
//
//   c(i) = b(i - 1) + b(i + 1)     . . 1 2 2 3 . .   . . 1 2 2 3 . .
//   b(i) = a(i - 1) + a(i + 1)     . 1 1 2 2 3 3 .   . 1 1 2 2 3 3 .
//   a(i) = ...                     1 1 1 2 2 3 3 3   1 1 1 2 2 3 3 3
//                                  thread 0          thread 1
//
// After one barrier, the threads fill in the seams between their blocks. So a
// chain of any length makes one pass through memory, and waits twice.

#include "runtime/pool/Chains.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace kokkos_clang;
using namespace kokkos_clang::pool;
using std::int64_t;

std::optional<int64_t> pool::reachBetween(ArrayRef<Band> Earlier,
                                          ArrayRef<Band> Later) {
  int64_t Reach = -1;
  for (const Band &A : Earlier)
    for (const Band &B : Later) {
      if ((!A.Writes && !B.Writes) || !A.Hull.overlaps(B.Hull))
        continue;
      if (A.Stride == 0 || A.Stride != B.Stride)
        return std::nullopt;
      const Wide Steps =
          (std::max(A.End - B.Begin, B.End - A.Begin) - 1) / std::abs(A.Stride);
      if (Steps > INT32_MAX)
        return std::nullopt;
      Reach = std::max<int64_t>(Reach, Steps);
    }
  return Reach;
}

unsigned pool::threadsFor(double Nanoseconds, std::uint64_t Parts,
                          unsigned Threads) {
  // About what it takes to hand a thread work, and the data for it.
  constexpr double WorthAThread = 1000;
  const double Worth =
      std::min(Nanoseconds / WorthAThread, static_cast<double>(Parts));
  return static_cast<unsigned>(std::clamp<double>(Worth, 1, Threads));
}

static int64_t widthOf(Interval Positions) {
  return Positions.High - Positions.Low;
}

bool Chain::hasSeams() const { return Threads > 1 && *max_element(Skews) > 0; }

int64_t Chain::blockStart(unsigned Thread, unsigned Count) const {
  const int64_t Width = widthOf(Positions);
  return Positions.Low +
         (Thread == Count ? Width : Width * Thread / Count / Grain * Grain);
}

void Chain::runBlock(unsigned Thread, unsigned Count, Runner Run) const {
  const int64_t Begin = blockStart(Thread, Count);
  const int64_t End = blockStart(Thread + 1, Count);
  const int64_t Last = End + *max_element(Skews);
  for (int64_t Front = Begin; Front < Last; Front += Tile)
    for (const auto [Place, Skew] : enumerate(Skews)) {
      const int64_t Low =
          std::max(Front - Skew, Thread == 0 ? Begin : Begin + Skew);
      const int64_t High =
          std::min(Front + Tile - Skew, Thread + 1 == Count ? End : End - Skew);
      if (Low < High)
        Run(Place, {Low, High});
    }
}

void Chain::runSeam(unsigned Thread, unsigned Count, Runner Run) const {
  const int64_t Middle = blockStart(Thread, Count);
  for (const auto [Place, Skew] : enumerate(Skews))
    if (Thread > 0 && Skew > 0)
      Run(Place, {Middle - Skew, Middle + Skew});
}

/// What the tasks touch at each position.
static int64_t bytesPerPosition(ArrayRef<Outline> Tasks) {
  SmallDenseMap<size_t, int64_t, 16> ByArray;
  for (const Outline &Task : Tasks)
    for (const Band &Each : *Task.Bands)
      ByArray[Each.Array] =
          std::max(ByArray[Each.Array], std::abs(Each.Stride));
  return std::max<int64_t>(sum_of(make_second_range(ByArray)), 1);
}

/// Adds the next task to \p Open, if it can and that pays.
static bool extend(Chain &Open, ArrayRef<Outline> Tasks, unsigned Threads) {
  const ArrayRef<Outline> Members =
      Tasks.slice(Open.First, Open.Skews.size() + 1);
  const Outline &Next = Members.back();
  if (widthOf(Members.front().Positions) <= 0 || widthOf(Next.Positions) <= 0 ||
      Next.Grain != Open.Grain)
    return false;
  int64_t Skew = 0;
  for (const auto [Earlier, Behind] : zip(Members.drop_back(), Open.Skews)) {
    const std::optional<int64_t> Reach =
        reachBetween(*Earlier.Bands, *Next.Bands);
    if (!Reach)
      return false;
    if (*Reach >= 0)
      Skew = std::max<int64_t>(
          Skew,
          alignTo(Behind + *Reach + Earlier.Slack + Next.Slack, Open.Grain));
  }
  const Interval Positions{std::min(Open.Positions.Low, Next.Positions.Low),
                           std::max(Open.Positions.High, Next.Positions.High)};
  double Nanoseconds = 0;
  std::uint64_t Parts = 1;
  for (const Outline &Each : Members) {
    if (4 * widthOf(Each.Positions) < 3 * widthOf(Positions))
      return false;
    Nanoseconds += Each.Nanoseconds;
    Parts = std::max(Parts, Each.Parts);
  }

  const unsigned Count = threadsFor(Nanoseconds, Parts, Threads);
  const int64_t Longest = std::max(Skew, *max_element(Open.Skews));
  const int64_t Bytes = bytesPerPosition(Members);
  // Blocks must be even and far wider than their seams, and what lies between
  // the first task and the last must stay in the cache.
  constexpr int64_t LeastTurns = 8;
  constexpr int64_t CacheBytes = 4 << 20;
  if (widthOf(Positions) / Count <
          std::max(4 * Longest, LeastTurns * Open.Grain) ||
      Longest > CacheBytes / Bytes)
    return false;
  constexpr int64_t TileBytes = 32 << 10;
  Open.Skews.push_back(Skew);
  Open.Threads = Count;
  Open.Positions = Positions;
  Open.Tile = std::max<int64_t>(TileBytes / Bytes / Open.Grain, 1) * Open.Grain;
  return true;
}

static bool dependsOn(ArrayRef<Outline> Later, ArrayRef<Outline> Earlier) {
  return any_of(Later, [&](const Outline &B) {
    return any_of(Earlier, [&](const Outline &A) {
      return !A.Bands || !B.Bands || reachBetween(*A.Bands, *B.Bands) != -1;
    });
  });
}

std::vector<Chain> pool::makeChains(ArrayRef<Outline> Tasks, unsigned Threads,
                                    bool MayTile) {
  std::vector<Chain> Chains;
  size_t SinceBarrier = 0;
  bool OthersHaveWork = false;
  for (size_t First = 0; First < Tasks.size();
       First += Chains.back().Skews.size()) {
    const Outline &Task = Tasks[First];
    Chain &Open = Chains.emplace_back(
        Chain{.First = First,
              .Threads = threadsFor(Task.Nanoseconds, Task.Parts, Threads),
              .Positions = Task.Positions,
              .Grain = Task.Grain});
    while (MayTile && First + Open.Skews.size() < Tasks.size() &&
           extend(Open, Tasks, Threads)) {
    }
    // The first thread need not wait for itself.
    Open.Waits = (OthersHaveWork || Open.Threads > 1) &&
                 dependsOn(Tasks.slice(First, Open.Skews.size()),
                           Tasks.slice(SinceBarrier, First - SinceBarrier));
    if (Open.Waits)
      SinceBarrier = First;
    OthersHaveWork = Open.Threads > 1 || (OthersHaveWork && !Open.Waits);
  }
  return Chains;
}
