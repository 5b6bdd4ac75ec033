#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_PLACEMENT_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_PLACEMENT_H

#include "runtime/schedule/BoundLaunch.h"

namespace kokkos_clang {

/// Decides, under `auto`, whether a call pays for the GPU. It never reads a
/// clock, so a program is placed the same way on every run.
class Placement {
public:
  bool pays(const BoundLaunch &Bound, bool HasStarted);

private:
  /// What the GPU would have saved while it was not yet started.
  double MissedBeforeStart = 0;
};

} // namespace kokkos_clang

#endif
