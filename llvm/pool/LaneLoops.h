#ifndef KOKKOS_CLANG_LLVM_POOL_LANELOOPS_H
#define KOKKOS_CLANG_LLVM_POOL_LANELOOPS_H

#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// Makes the loops over a team's members look like loops that a programmer
/// would write.
void straightenLaneLoops(llvm::Function &F, Optimizer &Passes);

} // namespace kokkos_clang

#endif
