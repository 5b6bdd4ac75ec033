#ifndef KOKKOS_CLANG_LLVM_FUSION_BINS_H
#define KOKKOS_CLANG_LLVM_FUSION_BINS_H

#include "common/Recipe.h"

#include "llvm/IR/IRBuilder.h"

namespace kokkos_clang {

/// The place in shared memory that stands in for \p Address.
llvm::Value *binFor(llvm::IRBuilder<> &Builder, const Recipe &Wanted,
                    unsigned TheArea, llvm::Value *Address);

/// Defines what a block does with its bins before and after its iterations.
void defineBinFunctions(llvm::Module &M, const Recipe &Wanted);

} // namespace kokkos_clang

#endif
