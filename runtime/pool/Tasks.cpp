#include "runtime/pool/Tasks.h"

#include "runtime/optimizer/Group.h"

using namespace llvm;
using namespace kokkos_clang;
using namespace kokkos_clang::pool;
using std::int64_t;

double pool::nanosecondsFor(const Step &Work) {
  constexpr double BytesPerNanosecond = 64;
  if (!Work.Bound)
    return static_cast<double>(Work.To.Bytes.size()) / BytesPerNanosecond;
  const Plan &Planned = *Work.Bound->Planned;
  const Layout &Laid = Work.Bound->Laid;
  // A body with no loop mostly runs on vectors.
  const double InstructionsPerNanosecond =
      Work.Bound->Call.Code->Loops.size() > 1 ? 16 : 64;
  const double Nanoseconds = Planned.Instructions * Laid.Shape.Threads *
                             Laid.Parameters.Iterations /
                             InstructionsPerNanosecond;
  // A loop of unknown length may be of any.
  constexpr double ForAllThreads = 1000;
  return Planned.IsCountGuessed
             ? std::max(Nanoseconds,
                        ForAllThreads * std::min<std::uint64_t>(
                                            Laid.Parameters.Iterations, 1024))
             : Nanoseconds;
}

static Band bandOf(const Touch &Each, const Space &Own) {
  const Sweep &Moves = Each.Moves;
  const int Outer = Own.Traits.Order[Own.Traits.Rank - 1];
  Band Made{
      Each.Hull,   Moves.writes(), Moves.IsAffine ? Moves.Strides[Outer] : 0,
      Moves.Begin, Moves.End,      Each.Array.Begin};
  for (int D = 0; D < Own.Traits.Rank; ++D)
    if (D != Outer)
      (Moves.Strides[D] < 0 ? Made.Begin : Made.End) +=
          Wide(Moves.Strides[D]) * (Own.extent(D) - 1);
  Made.Begin -= Wide(Made.Stride) * Own.Bounds.Lower[Outer];
  Made.End -= Wide(Made.Stride) * Own.Bounds.Lower[Outer];
  return Made;
}

Outline Task::outline(ArrayRef<const Step *> Members) const {
  Outline Made{Nanoseconds, divideCeil(Units, Grain)};
  if (Members.empty() || Phase != Portion::Main)
    return Made;
  // The steps are all in one window.
  Group Stages{{Members.front(), Members.back() + 1}, {}, {}};
  for (const Step *Each : Members)
    Stages.Members.push_back(Each - Members.front());
  if (Stages.form() != Obstacle::None)
    return Made;
  std::vector<Band> &Bands = Made.Bands.emplace();
  for (const Touch &Each : Stages.Touches)
    Bands.push_back(bandOf(Each, Stages.Spaces[Each.Stage]));
  if (!Entry || HasBins)
    return Made;
  // No version for the pool recomputes, so each keeps to its stages' bands.
  Made.Positions = {Lower, Lower + Positions};
  Made.Slack = RowsPerUnit == 1 ? 0 : divideCeil(RowsPerUnit, RowsPerPosition);
  const KernelTraits &Traits = Stages.Over.Traits;
  Made.Grain =
      Traits.Rank == 1 && Traits.TheDomain != Domain::Team ? 2 * StripLanes : 1;
  return Made;
}
