// Has LLVM vectorise the loops whose iterations we know not to meet.

#ifndef KOKKOS_CLANG_LLVM_POOL_SIMD_H
#define KOKKOS_CLANG_LLVM_POOL_SIMD_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

class Optimizer;

/// Whether \p I calls the primitive \p Name of llvm/pool/library.
bool isCallOf(const llvm::Instruction &I, llvm::StringRef Name);

/// Marks a loop over lanes, given the branch that ends it.
void markLaneLoop(llvm::Instruction &Latch,
                  llvm::ArrayRef<llvm::Instruction *> Accesses);

/// Marks the loops of \p F that call kokkosIndependent, and removes those
/// calls.
void markIndependentLoops(llvm::Function &F, Optimizer &Passes);

/// Optimises the module of \p Entry, once its loops are marked.
void vectorize(llvm::Function &Entry, Optimizer &Passes);

} // namespace kokkos_clang

#endif
