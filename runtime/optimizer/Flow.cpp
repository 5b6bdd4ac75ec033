#include "runtime/optimizer/Flow.h"

#include "runtime/optimizer/Gaps.h"

#include "llvm/ADT/SmallBitVector.h"

#include <map>

using namespace llvm;
using namespace kokkos_clang;
using std::uint64_t;

namespace {

/// What it takes to work a value out again, at any index.
struct Derivation {
  uint64_t Stages = 0;
  /// The areas whose cells it reads as they were before the group.
  SmallBitVector OldCells;

  void add(const Derivation &Other) {
    Stages |= Other.Stages;
    OldCells |= Other.OldCells;
  }
};

class Follower {
public:
  Follower(const Group &Stages, Routing &Routed)
      : Stages(Stages), Routed(Routed), Values(Routed.Areas.size()),
        Defined(Routed.Areas.size()) {}

  Obstacle follow(unsigned Stage);

private:
  Derivation derive(const Route &Read) const;
  double costOf(uint64_t Wanted) const;
  void noteWrites(unsigned Stage, const Derivation &Inputs);
  auto touchesOf(unsigned Stage) const {
    return make_filter_range(
        zip(Stages.Touches, Routed.Routes),
        [=](const auto &Each) { return std::get<0>(Each).Stage == Stage; });
  }

  const Group &Stages;
  Routing &Routed;
  // By area, after the stages so far.
  std::vector<Derivation> Values;
  /// The granules of a cell that have surely been written.
  std::vector<uint64_t> Defined;
  /// Instructions, by stage, with what it recomputes.
  SmallVector<double> Costs;
  double Extra = 0;
  /// The stages that do nothing but set their cells.
  uint64_t Pure = 0;
};

} // namespace

Derivation Follower::derive(const Route &Read) const {
  Derivation Made = Values[Read.TheArea];
  Made.OldCells.resize(Values.size());
  if (Routed.Areas[Read.TheArea].granulesOf(Read) & ~Defined[Read.TheArea])
    Made.OldCells.set(Read.TheArea);
  return Made;
}

double Follower::costOf(uint64_t Wanted) const {
  constexpr double FindingIndices = 20;
  double Cost = (Stages.Over.Traits.Rank - 1) * FindingIndices;
  for (auto [Stage, Own] : enumerate(Costs))
    Cost += Wanted >> Stage & 1 ? Own : 0;
  return Cost;
}

void Follower::noteWrites(unsigned Stage, const Derivation &Inputs) {
  std::map<unsigned, uint64_t> Sure;
  for (const auto [Each, Way] : touchesOf(Stage))
    if (Way.TheKind == Route::Own && Each.Moves.writes())
      Sure[Way.TheArea] |= Each.Moves.Kind == Access::MustWrite
                               ? Routed.Areas[Way.TheArea].granulesOf(Way)
                               : 0;
  for (const auto [TheArea, Granules] : Sure) {
    if (Granules == Routed.Areas[TheArea].Stored)
      Values[TheArea] = {};
    Values[TheArea].add(Inputs);
    Defined[TheArea] |= Granules;
  }
}

Obstacle Follower::follow(unsigned Stage) {
  const BoundLaunch *Bound = Stages.stage(Stage).Bound;
  bool IsPure =
      !Bound || Bound->traits().ContextOffset == KernelTraits::NoContext;
  Derivation Inputs{1ULL << Stage, {}};
  // Reads of different parts of a cell are likely to share one recomputation.
  std::map<std::pair<unsigned, unsigned>, unsigned> ReadsOfPart;
  std::map<uint64_t, unsigned> Repeats;
  for (auto [Each, Way] : touchesOf(Stage)) {
    const Area::Kind Kind = Routed.Areas[Way.TheArea].Kind;
    IsPure &= Kind == Area::ReadOnly || Kind == Area::Cells;
    if (Way.TheKind == Route::AsWritten || Each.Moves.writes())
      continue;
    const Derivation Read = derive(Way);
    if (Way.TheKind == Route::Own) {
      Inputs.add(Read);
      continue;
    }
    if (Read.Stages & ~Pure)
      return Obstacle::Dependence;
    if (Bound && Bound->Call.Code->Loops.size() > 1)
      return Obstacle::Costly;
    Way.Stages = Read.Stages;
    for (const unsigned Old : Read.OldCells.set_bits())
      Routed.Areas[Old].IsReadAsItWas = true;
    Repeats[Read.Stages] = std::max(Repeats[Read.Stages],
                                    ++ReadsOfPart[{Way.TheArea, Way.Offset}]);
  }
  noteWrites(Stage, Inputs);
  Pure |= uint64_t{IsPure} << Stage;

  double Recomputing = 0;
  for (const auto [Wanted, Times] : Repeats)
    Recomputing += Times * costOf(Wanted);
  Costs.push_back((Bound ? Bound->Planned->Instructions : 1) + Recomputing);
  // About what a GPU does in the time that it takes to store and load a few
  // numbers, or to start a small kernel.
  // The pool does better to keep the values in its cache.
  const double MaxExtra = Stages.Allowed.OnPool ? 0 : 256;
  return (Extra += Recomputing) > MaxExtra ? Obstacle::Costly : Obstacle::None;
}

static Allocation &ownerOf(const Group &Stages, const FoundArea &Found) {
  const Touch &Anchor = Stages.Touches[Found.Anchor];
  return Stages.stage(Anchor.Stage).ownerOf(Anchor.Moves.Through);
}

static bool moveToOtherStorage(const Group &Stages, const Routing &Routed,
                               FoundArea &Found) {
  const Allocation &Owner = ownerOf(Stages, Found);
  if (!Stages.IsFixed || Stages.Allowed.OnPool ||
      Stages.isScan(Stages.Members.size() - 1) ||
      any_of(Routed.Areas, [&](const FoundArea &Other) {
        return &Other != &Found && Other.Kind != Area::ReadOnly &&
               &ownerOf(Stages, Other) == &Owner;
      }))
    return false;
  Found.Stored = maskTrailingOnes<uint64_t>(Found.cellBytes() / Found.Granule);
  Found.Carried = gapsAround({Found.Owners, Found.Cell}, Owner);
  return Found.Carried.has_value();
}

Obstacle kokkos_clang::followValues(const Group &Stages, Routing &Routed) {
  Follower Values(Stages, Routed);
  for (unsigned Stage = 0; Stage < Stages.Members.size(); ++Stage)
    if (const Obstacle Why = Values.follow(Stage); Why != Obstacle::None)
      return Why;

  for (FoundArea &Found : Routed.Areas) {
    if (Found.Kind != Area::Cells)
      continue;
    const unsigned Last = Stages.Touches[Found.Touches.back()].Stage;
    if (Stages.Allowed.DeadStores && !Stages.isScan(Last) &&
        isDead(Stages.Window.drop_front(Stages.Members[Last] + 1),
               {Found.Owners, Found.Cell}))
      Found.Stored = 0;
    else if (Found.IsReadAsItWas && !moveToOtherStorage(Stages, Routed, Found))
      return Obstacle::Dependence;
  }
  return Obstacle::None;
}
