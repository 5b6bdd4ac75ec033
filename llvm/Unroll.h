#ifndef KOKKOS_CLANG_LLVM_UNROLL_H
#define KOKKOS_CLANG_LLVM_UNROLL_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

class Optimizer;

/// Optimises \p M, with short inner loops unrolled as suits a GPU.
void optimizeAndUnroll(llvm::Module &M, Optimizer &Passes);

/// Unrolls whole the loops of \p F that run a few times, such as those over the
/// components of a cell, so that the summary knows each access exactly.
void unrollComponents(llvm::Function &F, Optimizer &Passes);

/// Asks for the short inner loops of \p F that are known to run long to be
/// unrolled \p Count times, so that a thread loads whole cache lines at once,
/// and for larger ones to be unrolled a little.
void unrollLongLoops(llvm::Function &F, unsigned Count, Optimizer &Passes);

} // namespace kokkos_clang

#endif
