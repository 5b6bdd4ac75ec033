#ifndef KOKKOS_CLANG_LLVM_POOL_LOCKSTEP_H
#define KOKKOS_CLANG_LLVM_POOL_LOCKSTEP_H

#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// \p F is the work of one lane. It may call kokkosLane for its number, and
/// kokkosBarrier to wait for the others. This makes it do the work of \p Lanes
/// of them, in loops that can be vectorised. Returns false, with \p F spoilt,
/// if they might not all reach a barrier or would need too much memory.
bool runInLockstep(llvm::Function &F, unsigned Lanes, Optimizer &Passes);

/// Puts barriers in the loops of \p F that all lanes go round together, so that
/// the loop over lanes ends up inside them.
void shareUniformLoops(llvm::Function &F, Optimizer &Passes);

} // namespace kokkos_clang

#endif
