#ifndef KOKKOS_CLANG_LLVM_UNROLL_H
#define KOKKOS_CLANG_LLVM_UNROLL_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

class Optimizer;

/// Optimises \p M, with short inner loops unrolled as suits a GPU.
void optimizeAndUnroll(llvm::Module &M, Optimizer &Passes);

} // namespace kokkos_clang

#endif
