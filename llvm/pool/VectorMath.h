#ifndef KOKKOS_CLANG_LLVM_POOL_VECTORMATH_H
#define KOKKOS_CLANG_LLVM_POOL_VECTORMATH_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Tells LLVM that the commonest math functions have versions for vectors.
void offerVectorMath(llvm::Module &Kernel);
/// Once all optimisation is over, sends every call of those to glibc's libmvec.
void lowerVectorMath(llvm::Module &Kernel);

} // namespace kokkos_clang

#endif
