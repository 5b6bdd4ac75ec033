#include "runtime/schedule/Resolver.h"

using namespace llvm;
using namespace kokkos_clang;

Range Resolver::arrayAt(const void *Pointer) {
  const Region View = Views.viewAt(Pointer);
  const size_t Start = View ? reinterpret_cast<size_t>(View.host()) : 0;
  return {Start, Start + View.Bytes.size()};
}

bool Resolver::read(Range From, char *To) {
  const Region Part =
      Views.regionAt(reinterpret_cast<void *>(From.Begin), From.size());
  if (Part.Bytes.size() != From.size())
    return readUnguarded(From, To);
  Mover.toHost(Part, /*ToWrite=*/false);
  std::memcpy(To, Part.host(), From.size());
  return true;
}

Reason Resolver::findOwners(BoundLaunch &Bound) {
  for (const Reached &Each : Bound.Planned->Targets) {
    Allocation *Owner = Views.viewAt(Each.Pointer).Owner;
    // The thread may be running on a stack that came from the heap. And an
    // argument that was copied before the launch must not be one that the
    // kernel changes.
    if ((Owner && Arena::contains(&Owner) &&
         Owner == Views.viewAt(&Owner).Owner) ||
        Bound.Values.wereCopiedFrom(Each.Touched.Changed))
      return Reason::UnguardedMemory;
    Bound.Owners.push_back(Owner);
    if (Owner)
      continue;
    // The kernel will look up the pointer itself, so that is staged too.
    Footprint Touched = Each.Touched;
    if (const auto At = reinterpret_cast<size_t>(Each.Pointer);
        Bound.Call.Code->Roots[Each.TheRoot].KeepsHostValue)
      Touched.Read = Touched.Read.hull({At, At + 1});
    Bound.Staged.add(Touched);
  }
  Bound.ResultView = Views.regionAt(Bound.Call.Result, Bound.Call.ValueBytes);

  Reason Why = Reason::None;
  size_t Bytes = 0;
  size_t HeldBytes = 0;
  Bound.forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
    if (!Views.guard(Owner))
      Why = Reason::TooManyViews;
    Bytes += Touched.hull().size();
    if (Owner.Held.empty())
      return;
    Bound.ChangesHeldPages |= Owner.Held.touchesPagesOf(Touched.Changed);
    HeldBytes += std::max(Owner.Held.bytesIn(Touched.Read, Holds::Filled),
                          Owner.Held.bytesIn(Touched.Changed, Holds::Any));
  });
  // Those bytes would cross the bus at every launch.
  return Why == Reason::None && HeldBytes > Bytes / 2 ? Reason::HeldOnHost
                                                      : Why;
}

Reason Resolver::resolve(BoundLaunch &Bound, PlanCache &Plans) {
  const Launch &Call = Bound.Call;
  const Plan &Planned = *(Bound.Planned = Plans.get(Call, Bound.Values, *this));
  if (Planned.Declined != Reason::None)
    return Planned.Declined;
  if (const Reason Why = findOwners(Bound); Why != Reason::None)
    return Why;
  const std::uint64_t Spreads =
      Chosen.AssumeParallel ? ~0ULL : Planned.IndependentRanges;
  if (const Reason Why = layOut(Call, Planned, Spreads, Bound.Laid);
      Why != Reason::None)
    return Why;
  return checkOrder(Bound);
}

/// Whether the program has asked for a schedule that the pool's rows would
/// spoil.
static bool needsOwnSchedule(const BoundLaunch &Bound) {
  const Launch &Call = Bound.Call;
  const KernelTraits &Traits = Bound.traits();
  const std::uint64_t Rows = rowCount(Bound.Laid.Parameters, Traits.Rank);
  const std::uint64_t Threads = Call.Threads;
  if (Call.DynamicSchedule && Threads > 1)
    return true;
  if (Traits.TheDomain == Domain::Team)
    return Call.TeamSize > 1 && Call.TeamSize <= Call.Threads && Rows < Threads;
  if (Traits.TheDomain != Domain::Box)
    return false;
  // By default a tile has whole rows.
  for (int D = 0; D < Traits.Rank; ++D)
    if (Call.Tile[D] >= Call.Bounds.Upper[D] - Call.Bounds.Lower[D])
      return false;
  constexpr std::int64_t FarApart = 256;
  return Rows < Threads ||
         any_of(
             *Bound.Planned->Accesses,
             [&](const PlannedAccess &Each) {
               return std::abs(Each.Moves.Strides[Traits.Order[0]]) >= FarApart;
             });
}

bool Resolver::resolveForPool(BoundLaunch &Bound, PlanCache &Plans) {
  const Launch &Call = Bound.Call;
  const Plan &Planned = *(Bound.Planned = Plans.get(Call, Bound.Values, *this));
  if (Planned.Declined != Reason::None)
    return false;
  for (const Reached &Each : Planned.Targets) {
    Allocation *Owner = Views.viewAt(Each.Pointer).Owner;
    if ((!Owner && Arena::overlaps(Each.Touched.hull())) ||
        Bound.Values.wereCopiedFrom(Each.Touched.Changed))
      return false;
    Bound.Owners.push_back(Owner);
  }
  if (Call.Result)
    Bound.ResultView = Views.regionAt(Call.Result, Call.ValueBytes);
  if (!layOutForPool(Call, Planned, Bound.Laid) || needsOwnSchedule(Bound))
    return false;
  const Reason Why = checkOrder(Bound);
  Bound.KeepsOrder =
      Why == Reason::SerialOrder && Bound.traits().ThePattern == Pattern::Scan;
  if (Bound.KeepsOrder)
    Bound.Laid.Parameters.IterationsPerThread =
        Bound.Laid.Parameters.Iterations;
  return Why == Reason::None || Bound.KeepsOrder;
}

Reason Resolver::checkOrder(const BoundLaunch &Bound) const {
  const Launch &Call = Bound.Call;
  const Plan &Planned = *Bound.Planned;
  if (Bound.Laid.Parameters.Iterations <= 1 || Chosen.AssumeParallel)
    return Reason::None;
  if (Call.Threads <= 1 &&
      (Call.Code->Traits->ShowsOrder || !Planned.IsIndependent))
    return Reason::SerialOrder;
  return Planned.SharesElement ? Reason::SharedElement : Reason::None;
}
