#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_FOOTPRINTS_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_FOOTPRINTS_H

#include "runtime/memory/Allocation.h"
#include "runtime/schedule/Arguments.h"

#include <list>

namespace kokkos_clang {

/// What one launch does through one root, in bytes of the root's allocation.
struct Footprint {
  Range Read;
  /// What it may write, or updates atomically.
  Range Changed;
  /// What it writes every byte of.
  Range Overwritten;
};

/// A kernel's summary, worked out with one launch's arguments.
struct Plan {
  /// By root.
  llvm::SmallVector<Footprint, 8> Footprints;
  /// No iteration touches what another writes, atomics aside. Only worked out
  /// for a launch that stock Kokkos would run serially.
  bool IsIndependent = false;
  /// Several iterations surely read and write one element.
  bool SharesElement = false;
  /// A raw pointer is used to reach something other than the View it lies in.
  bool LeavesView = false;
};

/// \p Views has, by root, the View that it points into. The box is not empty.
Plan makePlan(const Launch &Call, const Arguments &Values,
              llvm::ArrayRef<Region> Views);

/// Remembers a kernel's latest plans: a time loop asks for the same ones.
class PlanCache {
public:
  /// The result lasts until the next call.
  const Plan &get(const Launch &Call, const Arguments &Values,
                  llvm::ArrayRef<Region> Views);

private:
  using Key = llvm::SmallVector<std::int64_t, 48>;
  /// The latest used comes first.
  std::list<std::pair<Key, Plan>> Recent;
};

} // namespace kokkos_clang

#endif
