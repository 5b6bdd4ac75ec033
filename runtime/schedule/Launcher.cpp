#include "runtime/schedule/Launcher.h"

#include "runtime/Fatal.h"
#include "runtime/schedule/MailboxReader.h"

#include "llvm/ADT/Sequence.h"

#include <cstdio>

using namespace llvm;
using namespace kokkos_clang;

// A workspace holds the count of finished blocks, then arguments that are too
// large to pass, then partial values.
static constexpr size_t CounterBytes = 256;

static size_t partialsOffset(const KernelTraits &Traits) {
  return CounterBytes + (passesArgumentsInline(Traits)
                             ? 0
                             : alignTo(Traits.ArgumentBytes, 256));
}

KernelState &Launcher::stateOf(Kernel &Code) {
  if (!Code.State) {
    Code.State = &States.emplace_back();
    Code.State->Location = Code.Location;
  }
  return *Code.State;
}

Reason Launcher::resolve(BoundLaunch &Bound) {
  const Launch &Call = Bound.Call;
  if (Call.ValueBytes > MaxValueBytes)
    return Reason::TooLarge;
  const std::optional<Layout> Laid = layOut(Call);
  if (!Laid)
    return Reason::TooManyIterations;
  Bound.Laid = *Laid;

  const Kernel &Code = *Call.Code;
  for (const Root &Each : Code.Roots) {
    const char *Pointer = Bound.Values.pointer(Each.Offset);
    Bound.Views.push_back(Views.viewAt(Pointer));
    if (Pointer && !Bound.Views.back())
      return Reason::UnguardedMemory;
  }
  Bound.ResultView = Views.regionAt(Call.Result, Call.ValueBytes);

  // An empty reduction still runs init and final, which use no index.
  if (Laid->Parameters.Iterations > 0) {
    Bound.Planned =
        &stateOf(*Call.Code).Plans.get(Call, Bound.Values, Bound.Views);
  } else if (Code.Traits->ThePattern == Pattern::Reduce) {
    Launch OnePoint = Call;
    for (int D = 0; D < MaxRank; ++D)
      OnePoint.Bounds.Upper[D] = OnePoint.Bounds.Lower[D] + 1;
    Empty = makePlan(OnePoint, Bound.Values, Bound.Views);
    for (Footprint &Each : Empty.Footprints)
      Each.Overwritten = {};
    Bound.Planned = &Empty;
  }
  if (Bound.Planned && Bound.Planned->LeavesView)
    return Reason::UnguardedMemory;

  Reason Why = Reason::None;
  Bound.forEachFootprint([&](const Allocation &Owner, const Footprint &) {
    if (!Owner.IsGuarded)
      Why = Reason::TooManyViews;
    else if (Owner.Holds > 0)
      Why = Reason::HeldOnHost;
  });
  return Why;
}

bool Launcher::reserve(const BoundLaunch &Bound) {
  // Even a View that is not touched needs an address to be compared by.
  if (!all_of(Bound.Views, [&](Region View) {
        return !View || Views.placeOnDevice(*View.Owner);
      }))
    return false;
  if (Bound.ResultView && !Views.placeOnDevice(*Bound.ResultView.Owner))
    return false;

  const size_t Needed =
      partialsOffset(*Bound.Call.Code->Traits) + Bound.Laid.PartialBytes;
  Device &Gpu = Queue.device();
  for (Stream On = 0; On < StreamCount; ++On) {
    Workspace &Space = Workspaces[On];
    if (Space.Bytes >= Needed)
      continue;
    const size_t Bytes = PowerOf2Ceil(std::max<size_t>(Needed, 64 << 10));
    char *Larger = Gpu.allocate(Bytes);
    if (!Larger)
      return false;
    Queue.finish(On);
    if (Space.Memory)
      Gpu.release(Space.Memory);
    Space = {Larger, Bytes};
    Queue.begin(On);
    Gpu.zero(On, Space.Memory, CounterBytes);
  }
  return true;
}

Stream Launcher::chooseStream(const BoundLaunch &Bound) {
  Streams::Choice Dependences(Queue);
  size_t Uploaded = 0;
  Bound.forEachFootprint(
      [&](const Allocation &Owner, const Footprint &Touched) {
        Dependences.add(Owner.Uses, !Touched.Changed.empty());
        Uploaded += Owner.Pages.bytesIn(State::Host, Touched.Read);
      });
  // A kernel without loops is either short or fills the GPU by itself. Sim
  // always overlaps, to put the dependences to the test.
  constexpr size_t LongUpload = 256 << 10;
  return Dependences.take(Bound.Call.Code->Traits->HasLoops ||
                          Uploaded >= LongUpload ||
                          Chosen.Wanted == Target::Sim);
}

void Launcher::moveData(const BoundLaunch &Bound, Stream On) {
  Bound.forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
    Mover.toDevice({&Owner, Touched.Read}, On);
    if (Touched.Overwritten.empty())
      return Mover.toDevice({&Owner, Touched.Changed}, On);
    Mover.toDevice({&Owner, {Touched.Changed.Begin, Touched.Overwritten.Begin}},
                   On);
    Mover.toDevice({&Owner, {Touched.Overwritten.End, Touched.Changed.End}},
                   On);
    Mover.edgesToDevice({&Owner, Touched.Overwritten}, On);
  });
  // Only now: one root may read what another overwrites.
  Bound.forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
    if (Touched.Changed.empty())
      return Queue.read(On, Owner.Uses);
    Queue.write(On, Owner.Uses);
    Mover.deviceWrites({&Owner, Touched.Changed});
  });
}

void Launcher::bindDeviceAddresses(BoundLaunch &Bound, Stream On) {
  const Kernel &Code = *Bound.Call.Code;
  const KernelTraits &Traits = *Code.Traits;
  for (auto [Each, View] : zip(Code.Roots, Bound.Views))
    if (View)
      Bound.Values.setPointer(
          Each.Offset,
          View.Owner->DeviceData +
              (Bound.Values.pointer(Each.Offset) - View.Owner->Data));
  if (Traits.MailboxOffset != KernelTraits::NoMailbox) {
    if (!Box)
      Box = static_cast<Mailbox *>(
          Queue.device().allocateMapped(sizeof(Mailbox)));
    Bound.Values.setPointer(Traits.MailboxOffset, Box);
  }
  if (Traits.ThePattern != Pattern::Reduce)
    return;

  Grid &Parameters = Bound.Laid.Parameters;
  Parameters.FinishedBlocks =
      reinterpret_cast<std::uint32_t *>(Workspaces[On].Memory);
  Parameters.Partials = Workspaces[On].Memory + partialsOffset(Traits);
  if (Bound.ResultView) {
    Parameters.Result = Bound.ResultView.device();
  } else if (Bound.Call.Result) {
    if (!HostResult)
      HostResult = static_cast<ResultSlot *>(
          Queue.device().allocateMapped(sizeof(ResultSlot)));
    HostResult->IsReady = 0;
    Parameters.Result = HostResult->Value;
    Parameters.ResultIsReady = &HostResult->IsReady;
  }
}

void Launcher::await(BoundLaunch &Bound, Stream On) {
  Device &Gpu = Queue.device();
  // Its output must come before whatever the host prints next.
  if (Bound.Call.Code->Traits->Prints) {
    while (!Gpu.isIdle(On))
      readMailbox();
    readMailbox();
    Bound.Output = std::exchange(Printed, {});
    Queue.noteIdle(On);
  }
  if (Chosen.Synchronous)
    Queue.finish(On);
  if (!Bound.Laid.Parameters.ResultIsReady)
    return;

  // Watching the flag is quicker than asking the driver, but only the driver
  // knows of a failure.
  constexpr unsigned LooksPerQuery = 1 << 14;
  const std::atomic_ref IsReady(HostResult->IsReady);
  for (unsigned Looks = 1; !IsReady.load(std::memory_order_acquire); ++Looks)
    if (Looks % LooksPerQuery == 0 || Chosen.Wanted == Target::Sim)
      Gpu.isIdle(On);
  Queue.noteIdle(On);
  Bound.Result.assign(HostResult->Value,
                      HostResult->Value + Bound.Call.ValueBytes);
}

void Launcher::launch(BoundLaunch &Bound, double *Seconds) {
  Kernel &Code = *Bound.Call.Code;
  KernelState &Notes = stateOf(Code);
  Device &Gpu = Queue.device();
  if (!Notes.Loaded)
    Notes.Loaded = Gpu.load(Code);

  const Stream On = chooseStream(Bound);
  moveData(Bound, On);
  bindDeviceAddresses(Bound, On);

  const auto *Start = reinterpret_cast<const char *>(&Bound.Laid.Parameters);
  SmallVector<char, 1024> Parameters(Start, Start + sizeof(Grid));
  const ArrayRef<char> Values = Bound.Values.bytes();
  if (passesArgumentsInline(*Code.Traits)) {
    append_range(Parameters, Values);
  } else {
    char *Uploaded = Workspaces[On].Memory + CounterBytes;
    Gpu.upload(On, Uploaded, Values.data(), Values.size());
    append_range(Parameters, std::bit_cast<std::array<char, 8>>(Uploaded));
  }

  Notes.Label = labelOf(Bound.Call.Label, Code);
  Notes.Launched[On] = Queue.begin(On);
  Gpu.launch(On, Notes.Loaded, Bound.Laid.Shape, Parameters, Seconds);
  await(Bound, On);
}

std::string Launcher::kernelsInFlight() const {
  std::string List;
  for (const KernelState &Each : States)
    if (any_of(seq(StreamCount), [&](Stream On) {
          return !Queue.isFinished(On, Each.Launched[On]);
        }))
      List += "\n  '" + Each.Label + "' at " + Each.Location;
  if (List.empty())
    return "";
  if (count(List, '\n') == 1)
    return "\nThe kernel in flight:" + List;
  return "\nThe kernels in flight:" + List +
         "\nSet KOKKOS_CLANG_SYNC=1 to narrow them to one.";
}

void Launcher::readMailbox() {
  const std::optional<std::string> LastWords =
      Box ? readMessages(*Box, Printed) : std::nullopt;
  if (!LastWords)
    return;
  if (ftrylockfile(stdout) == 0) {
    fwrite_unlocked(Printed.data(), 1, Printed.size(), stdout);
    fflush_unlocked(stdout);
  }
  writeToStandardError(*LastWords);
  note("a kernel aborted." + kernelsInFlight());
  std::abort();
}

void Launcher::deviceFailed(const Twine &What) {
  readMailbox();
  fatal(What + kernelsInFlight());
}
