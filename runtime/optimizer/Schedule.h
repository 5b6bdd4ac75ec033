#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_SCHEDULE_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_SCHEDULE_H

#include "runtime/optimizer/Obstacle.h"
#include "runtime/optimizer/Versions.h"
#include "runtime/schedule/Step.h"

namespace kokkos_clang {

/// A pointer of a step, by place in the window: allocations come and go.
struct Binding {
  unsigned Place = 0;
  unsigned Target = 0;
  /// The same spot in the allocation's other storage.
  bool IsSpare = false;
};

/// Steps that run as one launch if their version is ready, and otherwise as
/// they were written.
struct Item {
  llvm::SmallVector<unsigned, 8> Members;
  /// Null if they need none, or can have none.
  std::shared_ptr<Version> Optimized = {};
  llvm::SmallVector<Binding, 8> Pointers = {};
  Layout Laid = {};
  /// It is a copy, which its two allocations do by exchanging their storage.
  bool Exchanges = false;
  bool IsHeavy = false;
  /// Why its first kernel is not with the one before.
  Obstacle Apart = Obstacle::None;
};

using Schedule = std::vector<Item>;

/// Whether the GPU takes far longer over it than the host does.
bool isHeavy(const Step &Each);

/// Serves any window with the same plans and the same stable integers.
Schedule makeSchedule(llvm::ArrayRef<Step> Window, Versions &Known,
                      Techniques Allowed);

} // namespace kokkos_clang

#endif
