#include "runtime/optimizer/Group.h"

#include "common/Recipe.h"
#include "runtime/schedule/KernelState.h"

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

bool Space::matches(const Space &Other) const {
  return Traits.Rank == Other.Traits.Rank &&
         equal(Bounds.Lower, Other.Bounds.Lower) &&
         equal(Bounds.Upper, Other.Bounds.Upper) &&
         std::equal(Traits.Order, Traits.Order + Traits.Rank,
                    Other.Traits.Order);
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

bool Group::add(unsigned Place) {
  const Step &Next = Window[Place];
  const unsigned Stage = Members.size();
  if (Next.Bound) {
    const Kernel &Code = *Next.Bound->Call.Code;
    for (const PlannedAccess &Each : *Next.Bound->Planned->Accesses)
      Touches.push_back({Each, Stage, Code.Accesses[Each.Number].TheForm});
    IsFixed &= Code.State->Shape.isStable() && isUInt<30>(Over.Iterations) &&
               Code.Traits->TheDomain != Domain::Team;
  } else {
    const size_t Element = Next.To.Bytes.size() / Over.Iterations;
    if (Element < 4 || Element > MaxCellBytes ||
        Element * Over.Iterations != Next.To.Bytes.size() ||
        (Next.To.Bytes.Begin | Next.From.Bytes.Begin) % MinAlign(Element, 8) !=
            0)
      return false;
    Touches.push_back(cut(Next.To, 0, Over, Stage));
    if (Next.From)
      Touches.push_back(cut(Next.From, 1, Over, Stage));
  }
  Members.push_back(Place);
  return true;
}
