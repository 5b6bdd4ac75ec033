#include "runtime/optimizer/Group.h"

#include "common/Recipe.h"
#include "runtime/schedule/KernelState.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;

Space Space::of(const BoundLaunch &Bound) {
  Space Made{{}, Bound.traits(), Bound.Laid.Parameters.Iterations};
  std::copy_n(Bound.Call.Bounds.Lower, Made.Traits.Rank, Made.Bounds.Lower);
  std::copy_n(Bound.Call.Bounds.Upper, Made.Traits.Rank, Made.Bounds.Upper);
  return Made;
}

Space Space::line(std::uint64_t Iterations) {
  return {{{}, {static_cast<std::int64_t>(Iterations)}}, {}, Iterations};
}

bool Space::contains(const Space &Other) const {
  return Traits.Rank == Other.Traits.Rank &&
         all_of(seq<int>(Traits.Rank), [&](int D) {
           return Bounds.Lower[D] <= Other.Bounds.Lower[D] &&
                  Other.Bounds.Upper[D] <= Bounds.Upper[D];
         });
}

Sweep Space::restart(Sweep S, const Space &From) const {
  for (int D = 0; D < Traits.Rank; ++D) {
    const Wide Shift =
        (Wide(Bounds.Lower[D]) - From.Bounds.Lower[D]) * S.Strides[D];
    S.Begin += Shift;
    S.End += Shift;
  }
  return S;
}

SmallVector<int, MaxRank> Space::moves(const Sweep &S) const {
  SmallVector<int, MaxRank> Moving;
  for (int D = 0; D < Traits.Rank; ++D)
    if (extent(D) > 1)
      Moving.push_back(D);
  sort(Moving, [&](int A, int B) { return S.Strides[A] < S.Strides[B]; });
  return Moving;
}

const BoundLaunch *Group::model() const {
  for (const unsigned Place : reverse(Members))
    if (Window[Place].Bound)
      return Window[Place].Bound;
  return nullptr;
}

bool Group::touches(Range Addresses) const {
  return any_of(Touches, [&](const Touch &Each) {
    return Each.Hull.overlaps(Addresses);
  });
}

static Touch cut(Region Part, unsigned Target, const Space &Over,
                 unsigned Stage) {
  const Range All = Part.addresses();
  const std::uint32_t Element = All.size() / Over.Iterations;
  Sweep Moves{Target,    Target ? Access::Read : Access::MustWrite,
              All,       true,
              true,      {},
              All.Begin, All.Begin + Element};
  std::int64_t Stride = Element;
  for (const int D : ArrayRef(Over.Traits.Order, Over.Traits.Rank)) {
    Moves.Strides[D] = Stride;
    Stride *= Over.extent(D);
  }
  const Range Array = Part.Owner->SlotBytes
                          ? All
                          : Region{Part.Owner, Part.Owner->whole()}.addresses();
  return {
      {Target, Moves, All, Array, {Element, std::int64_t(All.Begin)}, Element},
      Stage,
      Access::Plain};
}

bool Group::surroundKernels() {
  const Space Last = Over = Space::of(*model());
  IsFixed = Last.Traits.TheDomain != Domain::Team;
  std::uint64_t Fewest = Last.Iterations;
  bool AreAlike = true;
  for (auto [Place, Own] : zip(Members, Spaces)) {
    const BoundLaunch *Bound = Window[Place].Bound;
    if (!Bound)
      continue;
    Own = Space::of(*Bound);
    if (!equal(ArrayRef(Own.Traits.Order, Own.Traits.Rank),
               ArrayRef(Last.Traits.Order, Last.Traits.Rank)))
      return false;
    IsFixed &= Bound->Call.Code->State->Shape.isStable();
    AreAlike &= Own.matches(Last);
    Fewest = std::min(Fewest, Own.Iterations);
    Over.Iterations = 1;
    for (int D = 0; D < Own.Traits.Rank; ++D) {
      Over.Bounds.Lower[D] =
          std::min(Over.Bounds.Lower[D], Own.Bounds.Lower[D]);
      Over.Bounds.Upper[D] =
          std::max(Over.Bounds.Upper[D], Own.Bounds.Upper[D]);
      Over.Iterations = SaturatingMultiply(Over.Iterations, Over.extent(D));
    }
  }
  IsFixed &= isUInt<30>(Over.Iterations);
  // The tree of a reduction or a scan follows from its own box.
  return AreAlike ||
         (IsFixed && Over.Iterations <= Fewest + Fewest / 2 &&
          (Last.Traits.ThePattern == Pattern::For || Last.matches(Over)));
}

static bool mayBeCut(const Step &Transfer, const Space &Over) {
  const size_t Bytes = Transfer.To.Bytes.size();
  const size_t Element = Over.Iterations ? Bytes / Over.Iterations : 0;
  return Element >= 4 && Element <= MaxCellBytes &&
         Element * Over.Iterations == Bytes &&
         (Transfer.To.Bytes.Begin | Transfer.From.Bytes.Begin) %
                 MinAlign(Element, 8) ==
             0;
}

bool Group::addTransfer(unsigned Stage) {
  const Step &Transfer = stage(Stage);
  SmallVector<Space> Choices{Over};
  if (!model())
    Choices = {Space::line(Transfer.To.Bytes.size() /
                           MinAlign(Transfer.To.Bytes.size(), 16))};
  append_range(Choices, Spaces);
  const auto *Chosen = find_if(
      Choices, [&](const Space &Each) { return mayBeCut(Transfer, Each); });
  if (Chosen == Choices.end())
    return false;
  Spaces[Stage] = *Chosen;
  if (!model())
    Over = *Chosen;
  Touches.push_back(cut(Transfer.To, 0, *Chosen, Stage));
  if (Transfer.From)
    Touches.push_back(cut(Transfer.From, 1, *Chosen, Stage));
  return true;
}

Obstacle Group::form() {
  Spaces.resize(Members.size());
  if (model() && !surroundKernels())
    return Obstacle::OtherRange;
  for (unsigned Stage = 0; Stage < Members.size(); ++Stage) {
    if (const BoundLaunch *Bound = stage(Stage).Bound)
      for (const PlannedAccess &Each : *Bound->Planned->Accesses)
        Touches.push_back(
            {Each, Stage, Bound->Call.Code->Accesses[Each.Number].TheForm});
    else if (!addTransfer(Stage))
      return Obstacle::OtherRange;
  }
  return Obstacle::None;
}
