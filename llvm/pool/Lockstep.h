#ifndef KOKKOS_CLANG_LLVM_POOL_LOCKSTEP_H
#define KOKKOS_CLANG_LLVM_POOL_LOCKSTEP_H

#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// \p F is the work of one lane. It may make the calls that Divergence.h names.
/// This makes it do the work of \p Lanes of them, in loops that can be
/// vectorised. Returns false, with \p F spoilt, if they might not all reach a
/// barrier or would need too much memory.
bool runInLockstep(llvm::Function &F, unsigned Lanes, Optimizer &Passes);

} // namespace kokkos_clang

#endif
