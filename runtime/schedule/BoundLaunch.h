#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_BOUNDLAUNCH_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_BOUNDLAUNCH_H

#include "runtime/Profile.h"
#include "runtime/memory/Allocation.h"
#include "runtime/schedule/Results.h"
#include "runtime/schedule/Shapes.h"
#include "runtime/schedule/Staging.h"

namespace kokkos_clang {

inline llvm::StringRef labelOf(const char *Given, const Kernel &Code) {
  return *Given ? Given : Code.Name;
}

/// Whether the kernel has a version of each of these functions.
using CalleeCheck = llvm::function_ref<bool(llvm::ArrayRef<const void *>)>;

/// One call, from its arguments to what it leaves for the host.
struct BoundLaunch {
  explicit BoundLaunch(const Launch &Call) : Call(Call) {}

  /// Its label, its closure and its result are gone once it has been deferred.
  Launch Call;
  CalleeCheck CanCall;
  Arguments Values;
  std::shared_ptr<const Plan> Planned;
  Layout Laid;
  /// By target of the plan; null for memory that is staged.
  llvm::SmallVector<Allocation *, 8> Owners;
  Staging Staged;
  bool ChangesHeldPages = false;
  /// Where a reduction's result goes, if that is a View.
  Region ResultView;
  /// Where it goes otherwise.
  ResultSlot *Slot = nullptr;
  /// The host waits for it, or its result, before the call returns.
  bool IsAwaited = false;
  /// On the pool, it is one chunk of its entry, and gets no version.
  bool KeepsOrder = false;
  Stream On = 0;
  /// It has room in that stream's workspace, and so cannot change streams.
  bool HasWorkspace = false;
  /// Null unless there is a profile.
  Profile::Row *Counted = nullptr;

  /// Handed over once the lock is free: the program's memory can fault.
  ResultBytes Result;
  std::string Output;

  const KernelTraits &traits() const { return *Call.Code->Traits; }
  bool hasHostResult() const { return Call.Result && !ResultView; }

  /// Calls \p Visit with each allocation that it touches, and its footprint
  /// there.
  template <class Function> void forEachFootprint(const Function &Visit) const {
    for (auto [Number, Owner] : llvm::enumerate(Owners)) {
      if (!Owner)
        continue;
      auto Inside =
          [Start = reinterpret_cast<size_t>(Owner->Data)](Range Addresses) {
            return Addresses.empty()
                       ? Range()
                       : Range{Addresses.Begin - Start, Addresses.End - Start};
          };
      const Footprint &Touched = Planned->Targets[Number].Touched;
      Visit(*Owner, Footprint{Inside(Touched.Read), Inside(Touched.Changed),
                              Inside(Touched.Overwritten)});
    }
    if (ResultView)
      Visit(*ResultView.Owner,
            Footprint{{}, ResultView.Bytes, ResultView.Bytes});
  }
};

} // namespace kokkos_clang

#endif
