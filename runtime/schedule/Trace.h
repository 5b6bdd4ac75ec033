#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_TRACE_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_TRACE_H

#include "runtime/schedule/BoundLaunch.h"

namespace kokkos_clang {

/// Whether no iteration of a short range touches what another writes, atomics
/// aside. This takes a while, so each kernel has an allowance of work.
bool isIndependentByTrace(const BoundLaunch &Bound);

} // namespace kokkos_clang

#endif
