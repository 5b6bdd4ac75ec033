#include "runtime/schedule/Backlog.h"

#include "runtime/Threads.h"
#include "runtime/schedule/KernelState.h"

#include <thread>

using namespace llvm;
using namespace kokkos_clang;
using std::uint64_t;

static constexpr size_t MaxSteps = 256;

Backlog::Backlog(Streams &Queue, bool Defers, Runner Run)
    : Queue(Queue), Defers(Defers), Run(std::move(Run)) {
  Launches.reserve(MaxSteps);
  Queue.catchUpBy([this] { run(); });
}

bool Backlog::mayDefer(const BoundLaunch &Bound) const {
  const KernelTraits &Traits = Bound.traits();
  return Defers && Bound.Planned->Accesses && Bound.Staged.segments().empty() &&
         !Bound.ChangesHeldPages && !Traits.Translates && !Traits.Prints &&
         !Traits.MayOverflow;
}

void Backlog::run() {
  Progress.store(0, std::memory_order_relaxed);
  Runs.store(Runs + 1, std::memory_order_relaxed);
  const ArrayRef<Step> Window = ArrayRef(Steps).drop_back(HeldBack);
  Run(Window);
  const auto Launched =
      count_if(Window, [](const Step &Each) { return Each.Bound; });
  Steps.erase(Steps.begin(), Steps.begin() + Window.size());
  Launches.erase(Launches.begin(),
                 HeldBack ? Launches.begin() + Launched : Launches.end());
  for (Step &Each : Steps)
    if (Each.Bound)
      Each.Bound -= Launched;
}

void Backlog::alertWatcher() {
  Progress = ++Added;
  Progress.notify_one();
}

void Backlog::runThroughResults() {
  const auto Last = find_if(reverse(Steps), [](const Step &Each) {
    return Each.Bound && Each.Bound->Slot;
  });
  if (Last == Steps.rend())
    return;
  HeldBack = Last - Steps.rbegin();
  Queue.catchUp();
  if (std::exchange(HeldBack, 0) == 0)
    return;
  Queue.fallBehind();
  alertWatcher();
}

void Backlog::add(const Step &Next) {
  Steps.push_back(Next);
  Queue.fallBehind();
  if (!Defers || Steps.size() == MaxSteps ||
      (Next.Bound && Next.Bound->IsAwaited))
    return Queue.catchUp();
  if (Steps.size() > 1)
    return Progress.store(++Added, std::memory_order_relaxed);
  alertWatcher();
}

void Backlog::forget(Region Part) {
  if (!Steps.empty() && Part.Owner->DeviceData)
    add({Step::Forget, nullptr, Part});
}

/// A loop is cut where it comes round again, so that its pieces are all alike.
bool Backlog::isTimeToRun(const BoundLaunch &Next) const {
  constexpr size_t EnoughLaunches = 32;
  return Launches.size() >= EnoughLaunches &&
         Launches.front().Call.Code == Next.Call.Code &&
         Launches.front().Laid.Parameters.Iterations ==
             Next.Laid.Parameters.Iterations;
}

void Backlog::launch(BoundLaunch &Bound) {
  if (isTimeToRun(Bound))
    Queue.catchUp();
  if (Bound.IsAwaited)
    return add({Step::Kernel, &Bound});
  KernelState &Notes = *Bound.Call.Code->State;
  add({Step::Kernel, &Launches.emplace_back(std::move(Bound))});
  // The watcher takes a while to see a pause, and the GPU is idle till then.
  constexpr uint64_t Often = 8;
  if (Notes.PausesAfter >= Often && 2 * Notes.PausesAfter > Notes.TimesDeferred)
    Queue.catchUp();
  else
    ++Notes.TimesDeferred;
}

uint64_t Backlog::awaitPause() {
  constexpr std::chrono::microseconds Interval(50);
  // A host that trickles work out would keep the GPU waiting too.
  constexpr unsigned MaxLooks = 16;
  constexpr unsigned LooksBeforeSleep = 100;
  uint64_t Seen = 0;
  uint64_t RunsSeen = 0;
  for (unsigned Looks = 0;; ++Looks) {
    std::this_thread::sleep_for(Interval);
    if (std::exchange(RunsSeen, Runs) != RunsSeen)
      Looks = 0;
    const uint64_t Before = std::exchange(Seen, Progress);
    if (Seen != 0 && (Seen == Before || Looks >= MaxLooks))
      return Seen;
    if (Looks >= LooksBeforeSleep) {
      Progress.wait(0);
      Looks = 0;
    }
  }
}

void Backlog::watch(std::function<void(function_ref<void()>)> UnderLock) {
  startThread([this, UnderLock = std::move(UnderLock)] {
    for (;;) {
      const uint64_t Seen = awaitPause();
      UnderLock([&] {
        if (Progress == Seen && !Launches.empty())
          ++Launches.back().Call.Code->State->PausesAfter;
        Queue.catchUp();
      });
    }
  });
}
