// Halo kernels flatten a face into a range, and find their way back by
// division:
//
//   field(index / depth * pitch + index % depth) = buffer(index);
//
// No stride describes that. But a face is short, so we evaluate the summary at
// each index alone, sort what all of them touch, and look for an overlap.

#include "runtime/schedule/Trace.h"

#include "runtime/schedule/KernelState.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;
using std::int64_t;

namespace {

enum Purpose : std::uint8_t { Reads, Writes, Updates };

struct Visit {
  Range Addresses;
  int64_t Index;
  Purpose How;
};

/// How far the touches so far reach, by all iterations but any one.
class Reach {
public:
  size_t without(int64_t Index) const {
    return Index == Leader ? RunnerUp : Furthest;
  }
  void add(const Visit &Next) {
    const size_t End = Next.Addresses.End;
    if (Next.Index != Leader)
      RunnerUp = std::max(RunnerUp, std::min(Furthest, End));
    if (End > Furthest) {
      Furthest = End;
      Leader = Next.Index;
    }
  }

private:
  size_t Furthest = 0;
  size_t RunnerUp = 0;
  int64_t Leader = 0;
};

} // namespace

static bool anyMeet(MutableArrayRef<Visit> All) {
  std::ranges::sort(All, {}, [](const Visit &T) { return T.Addresses.Begin; });
  std::array<Reach, 3> Reaches;
  for (const Visit &Each : All) {
    for (const Purpose Earlier : {Reads, Writes, Updates})
      if ((Earlier != Each.How || Earlier == Writes) &&
          Reaches[Earlier].without(Each.Index) > Each.Addresses.Begin)
        return true;
    Reaches[Each.How].add(Each);
  }
  return false;
}

static std::vector<Visit> trace(const BoundLaunch &Bound, int64_t Count) {
  const Kernel &Code = *Bound.Call.Code;
  const Plan &Planned = *Bound.Planned;
  const auto Suspects = to_vector(
      make_filter_range(*Planned.Accesses, [&](const PlannedAccess &Each) {
        return any_of(Planned.Targets, [&](const Reached &Target) {
          return Target.Touched.Changed.overlaps(Each.Hull);
        });
      }));
  std::vector<Visit> All;
  for (const int64_t Step : seq(Count)) {
    const int64_t Index = Bound.Call.Bounds.Lower[0] + Step;
    const auto Nodes =
        evaluate(Code.Nodes, {{Index}, {Index + 1}}, 1,
                 [&](const Node &N) { return Bound.Values.integer(N); });
    for (const PlannedAccess &Each : Suspects) {
      const Access &Cause = Code.Accesses[Each.Number];
      const std::optional<Affine> &Offset = Nodes[Cause.Offset];
      const std::optional<Affine> &Bytes = Nodes[Cause.Bytes];
      auto Clamp = [&](Wide Distance) -> size_t {
        const char *Pointer = Planned.Targets[Each.Moves.Through].Pointer;
        return std::clamp<Wide>(reinterpret_cast<size_t>(Pointer) + Distance,
                                Each.Hull.Begin, Each.Hull.End);
      };
      const Range Addresses =
          Offset && Bytes && Bytes->Hull.Low >= 0
              ? Range{Clamp(Offset->Hull.Low),
                      Clamp(Wide(Offset->Hull.High) + Bytes->Hull.High)}
              : Each.Hull;
      if (!Addresses.empty())
        All.push_back({Addresses, Index,
                       Cause.TheKind == Access::Read     ? Reads
                       : Cause.TheKind == Access::Atomic ? Updates
                                                         : Writes});
    }
  }
  return All;
}

bool kokkos_clang::isIndependentByTrace(const BoundLaunch &Bound) {
  const Plan &Planned = *Bound.Planned;
  if (Planned.IsIndependentByTrace)
    return *Planned.IsIndependentByTrace;
  const Kernel &Code = *Bound.Call.Code;
  // In nodes evaluated.
  constexpr double Allowance = 1 << 25;
  constexpr int64_t MaxIterations = 1 << 16;
  const int64_t Count = Bound.Laid.Parameters.Iterations;
  auto Passes = [&](int64_t Traced) {
    Code.State->NodesTraced +=
        double(Traced) * (Code.Nodes.size() + Code.Accesses.size());
    if (Code.State->NodesTraced > Allowance)
      return false;
    std::vector<Visit> All = trace(Bound, Traced);
    return !anyMeet(All);
  };
  // Most that fail do so at once.
  constexpr int64_t Sample = 8;
  Planned.IsIndependentByTrace =
      Code.Traits->TheDomain == Domain::Range && !Code.Traits->ShowsOrder &&
      Planned.Accesses && Count <= MaxIterations &&
      Passes(std::min(Count, Sample)) && Passes(Count);
  return *Planned.IsIndependentByTrace;
}
