// What the launcher and the debugger say of this process.

#ifndef KOKKOS_CLANG_RUNTIME_JOB_H
#define KOKKOS_CLANG_RUNTIME_JOB_H

#include "llvm/Support/Error.h"

namespace kokkos_clang {

/// Null unless it is one of several ranks.
std::optional<unsigned> rankInJob();

bool isUnderDebugger();

/// Chooses a GPU as Kokkos' own GPU back ends do.
struct GpuChoice {
  /// A place among the visible GPUs; negative if none was named.
  int Id = -1;
  bool IsRandom = false;

  /// The driver's number for it.
  llvm::Expected<int> among(int Count) const;
};

} // namespace kokkos_clang

#endif
