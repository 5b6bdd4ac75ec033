#ifndef KOKKOS_CLANG_RUNTIME_MEMORY_HIDEOUT_H
#define KOKKOS_CLANG_RUNTIME_MEMORY_HIDEOUT_H

#include "runtime/memory/Allocation.h"

namespace kokkos_clang {

/// Keeps Views from the host, so that the pool may defer their kernels.
class Hideout {
public:
  /// Notes that a kernel will work on \p Owner for so long. Returns whether it
  /// is now worth hiding, and is not hidden.
  bool noteWork(Allocation &Owner, double Nanoseconds) const;
  /// The guard must have been started.
  void hide(Allocation &Owner);
  /// No deferred work may use it.
  void reveal(Allocation &Owner);
  bool isEmpty() const { return Count == 0; }

private:
  unsigned Count = 0;
  unsigned Failures = 0;
};

} // namespace kokkos_clang

#endif
