#ifndef KOKKOS_CLANG_LLVM_FUSION_CONSTANTS_H
#define KOKKOS_CLANG_LLVM_FUSION_CONSTANTS_H

#include "common/Recipe.h"

#include "llvm/IR/Function.h"

namespace kokkos_clang {

/// Replaces the loads through the first parameter of \p F that lie within
/// \p Known.
void foldKnownBytes(llvm::Function &F, llvm::ArrayRef<KnownBytes> Known);

} // namespace kokkos_clang

#endif
