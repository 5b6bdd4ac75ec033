#ifndef KOKKOS_CLANG_LLVM_POOL_INTERCHANGE_H
#define KOKKOS_CLANG_LLVM_POOL_INTERCHANGE_H

#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// Has the lanes of \p F go round its loops together, so that once they run in
/// lockstep the loop over lanes is the innermost.
void interchangeLoops(llvm::Function &F, Optimizer &Passes);

} // namespace kokkos_clang

#endif
