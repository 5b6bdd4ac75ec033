#ifndef KOKKOS_CLANG_LLVM_ROWLOADS_H
#define KOKKOS_CLANG_LLVM_ROWLOADS_H

#include "llvm/IR/PassManager.h"

namespace kokkos_clang {

/// Gives each row a pointer of its own, so that its loads are still seen to
/// adjoin once its loop is unrolled.
void walkRowsByPointer(llvm::Function &F,
                       llvm::FunctionAnalysisManager &Analyses);

/// Where an unrolled loop of the GPU kernel \p F reads along a row of its
/// thread's own, loads that row in vectors.
void widenRowLoads(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace kokkos_clang

#endif
