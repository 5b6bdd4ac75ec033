#ifndef KOKKOS_CLANG_LLVM_MARKERS_H
#define KOKKOS_CLANG_LLVM_MARKERS_H

#include "KernelIR.h"

#include "llvm/IR/Instructions.h"

namespace kokkos_clang {

/// The overlay's call that stands for one kernel in the host's code.
struct Marker {
  llvm::CallInst *Call;
  std::array<llvm::Function *, RoleCount> Functions;
  KernelIR Kernel;
};

/// Finds the markers, and removes the annotations that describe them.
llvm::Expected<std::vector<Marker>> takeMarkers(llvm::Module &Host);

} // namespace kokkos_clang

#endif
