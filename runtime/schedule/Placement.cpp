// One call rarely wins back the upload of its data; a time loop does. But we
// cannot see how long the loop is. So each allocation keeps count of what
// staying on the CPU has cost so far, and moves once that is as much as moving
// costs. At worst that is twice the cost of knowing the future. Data that the
// host keeps taking back must show more each time.
//
// Times are in microseconds, and only their orders of magnitude matter.

#include "runtime/schedule/Placement.h"

#include <cmath>

using namespace kokkos_clang;

static double timeOnCpu(const BoundLaunch &Bound, double Bytes) {
  const double Iterations = Bound.Laid.Parameters.Iterations;
  const double Threads = std::max(Bound.Call.Threads, 1);
  constexpr double InstructionsPerCore = 4e3;
  constexpr double BytesPerCore = 10e3;
  constexpr double CoresThatFillTheBus = 8;
  return std::max(
             Iterations * Bound.Planned->Instructions /
                 (InstructionsPerCore * std::clamp(Iterations, 1.0, Threads)),
             Bytes / (BytesPerCore * std::min(Threads, CoresThatFillTheBus))) +
         std::log2(Threads);
}

static double timeOnGpu(const BoundLaunch &Bound, double Bytes) {
  const Layout &Laid = Bound.Laid;
  const double Lanes = std::max(Laid.Team.Members, 1U) << Laid.Team.LaneBits;
  constexpr double InstructionsPerThread = 100;
  constexpr double Instructions = 5e6;
  constexpr double MemoryBytes = 1e6;
  constexpr double Launch = 4;
  constexpr double Wait = 5;
  const bool Waits = Bound.hasHostResult() || Bound.Staged.isChanged();
  return std::max({Bound.Planned->Instructions / Lanes / InstructionsPerThread,
                   Laid.Parameters.Iterations * Bound.Planned->Instructions /
                       Instructions,
                   Bytes / MemoryBytes}) +
         Launch + (Waits ? Wait : 0);
}

static double timeToMove(double Bytes) {
  constexpr double BusBytes = 8e3;
  constexpr double Transfer = 3;
  return Bytes > 0 ? Transfer + Bytes / BusBytes : 0;
}

bool Placement::pays(const BoundLaunch &Bound, bool HasStarted) {
  // A shortcut, for the launches of a time loop.
  if (llvm::any_of(Bound.Owners, [](const Allocation *Owner) {
        return Owner && Owner->Pages.areAll(State::Device);
      }))
    return true;
  double Bytes = 0;
  double Moving = 0;
  double Missed = 0;
  bool IsOnDevice = false;
  Bound.forEachFootprint(
      [&](const Allocation &Owner, const Footprint &Touched) {
        // An index that is not known claims the whole array, however few touch
        // it.
        Bytes += std::min<double>(Touched.hull().size(),
                                  Bound.Laid.Parameters.Iterations *
                                      Bound.Planned->Instructions * 8);
        IsOnDevice |= Owner.Pages.bytesIn(State::Device, Touched.hull()) > 0;
        const double Upload =
            timeToMove(Owner.Pages.bytesIn(State::Host, Touched.hull()));
        Moving += Upload * (1 << std::min(Owner.RoundTrips, 6U));
        Missed += Upload > 0 ? Owner.Missed : 0;
      });
  // Fetching it would also wait for all the work before.
  if (IsOnDevice)
    return true;

  double Gain = timeOnCpu(Bound, Bytes) - timeOnGpu(Bound, Bytes);
  for (const Staging::Segment &Each : Bound.Staged.segments())
    Gain -= timeToMove(Each.Host.size()) * (Each.IsChanged ? 2 : 1);
  if (Gain <= 0)
    return false;
  // Starting takes some 400 ms, but a program with this much work mostly has
  // far more.
  constexpr double WorthStarting = 1000;
  const bool Pays =
      (HasStarted || (MissedBeforeStart += Gain) >= WorthStarting) &&
      Gain + Missed >= Moving;

  double OnHost = 0;
  Bound.forEachFootprint(
      [&](const Allocation &Owner, const Footprint &Touched) {
        OnHost += Owner.Pages.bytesIn(State::Host, Touched.hull());
      });
  Bound.forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
    const double Share = Owner.Pages.bytesIn(State::Host, Touched.hull()) /
                         std::max(OnHost, 1.0);
    Owner.Missed = Pays ? 0 : Owner.Missed + Gain * Share;
  });
  return Pays;
}
