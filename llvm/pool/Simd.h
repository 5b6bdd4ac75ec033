// Has LLVM vectorise the loops whose iterations we know not to meet.

#ifndef KOKKOS_CLANG_LLVM_POOL_SIMD_H
#define KOKKOS_CLANG_LLVM_POOL_SIMD_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

namespace kokkos_clang {

class Optimizer;

/// Whether \p I calls the primitive \p Name of llvm/pool/library.
bool isCallOf(const llvm::Instruction &I, llvm::StringRef Name);

/// Marks a loop over lanes, given the branch that ends it.
void markLaneLoop(llvm::Instruction &Latch,
                  llvm::ArrayRef<llvm::Instruction *> Accesses);

bool isLaneLoop(const llvm::Loop &L);

/// Marks the loops of \p F that call kokkosIndependent, and removes those
/// calls.
void markIndependentLoops(llvm::Function &F, Optimizer &Passes);

/// Asks for short loops that take their index apart, by `/` and `%` of
/// constants, to be unrolled whole. Every address in them is then known.
void unrollIndexLoops(llvm::Function &F, Optimizer &Passes);

/// Makes each conditional store go either to its place or to a dummy. A scan
/// that selects elements takes branches that no processor can predict.
void storeWithoutBranches(llvm::Function &F);

/// Optimises the module of \p Entry, once its loops are marked.
void vectorize(llvm::Function &Entry, Optimizer &Passes);

} // namespace kokkos_clang

#endif
