#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_BACKLOG_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_BACKLOG_H

#include "runtime/schedule/Step.h"

namespace kokkos_clang {

/// Holds work back, so that the optimiser sees whole sequences of it. The
/// streams ask for it before they do anything else.
class Backlog {
public:
  using Runner = std::function<void(llvm::ArrayRef<Step>)>;

  /// Unless it \p Defers, each step is run as it comes.
  Backlog(Streams &Queue, bool Defers, Runner Run);

  bool mayDefer(const BoundLaunch &Bound) const;
  /// Takes \p Bound over, unless the host awaits its result: then all is
  /// enqueued at once.
  void launch(BoundLaunch &Bound);
  void zero(Region To) { add({Step::Zero, nullptr, To}); }
  void copy(Region To, Region From) { add({Step::Copy, nullptr, To, From}); }
  void forget(Region Part);
  /// Enqueues all that the host's results need. What follows them may yet be
  /// fused with what is to come.
  void runThroughResults();

  /// Starts a thread that enqueues the work whenever the host turns to
  /// something else. It does so within \p UnderLock.
  void watch(std::function<void(llvm::function_ref<void()>)> UnderLock);

private:
  void add(const Step &Next);
  bool isTimeToRun(const BoundLaunch &Next) const;
  void run();
  void alertWatcher();
  /// Returns what Progress then is.
  std::uint64_t awaitPause();

  Streams &Queue;
  bool Defers;
  Runner Run;
  std::vector<Step> Steps;
  /// Never reallocated, since steps point into it.
  std::vector<BoundLaunch> Launches;
  /// How many of the last steps the next run leaves.
  size_t HeldBack = 0;

  // For the watching thread, which reads them with no lock.
  /// How many steps there have ever been; 0 while none is waiting.
  std::atomic<std::uint64_t> Progress = 0;
  std::atomic<std::uint64_t> Runs = 0;
  std::uint64_t Added = 0;
};

} // namespace kokkos_clang

#endif
