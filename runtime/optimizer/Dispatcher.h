#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_DISPATCHER_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_DISPATCHER_H

#include "runtime/memory/Coherence.h"
#include "runtime/optimizer/Schedule.h"
#include "runtime/schedule/Executor.h"
#include "runtime/schedule/KernelState.h"

namespace kokkos_clang {

/// Enqueues each window of deferred work, with such versions as are ready. All
/// gives the same bits with them as without.
class Dispatcher {
public:
  Dispatcher(const Settings &Chosen, Executor &Kernels, Coherence &Mover,
             Streams &Queue, Profile &Counts)
      : Chosen(Chosen), Kernels(Kernels), Mover(Mover), Queue(Queue),
        Counts(Counts), Known(Chosen, Kernels) {}

  void run(llvm::ArrayRef<Step> Window);
  Versions &versions() { return Known; }

private:
  using Steps = llvm::ArrayRef<const Step *>;

  /// Null for a window that is not worth one yet.
  const Schedule *scheduleFor(llvm::ArrayRef<Step> Window);
  bool isReady(const Item &Next, llvm::ArrayRef<Step> Window);
  /// Returns whether it ran optimised.
  bool runItem(const Item &Next, Steps Members, llvm::ArrayRef<Step> Window);
  void launchVersion(const Item &Next, Steps Members,
                     llvm::ArrayRef<Step> Window);
  void runOptimized(const Item &Next, Steps Members,
                    llvm::ArrayRef<Step> Window);
  void countApart(const Item &Next, Steps Members, bool IsOptimized);

  const Settings &Chosen;
  Executor &Kernels;
  Coherence &Mover;
  Streams &Queue;
  Profile &Counts;
  Versions Known;
  /// By all that a schedule depends on; empty for a window seen only once.
  llvm::StringMap<std::optional<Schedule>> Schedules;
  const Profile::Row *LastCounted = nullptr;
};

} // namespace kokkos_clang

#endif
