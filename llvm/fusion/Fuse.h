#ifndef KOKKOS_CLANG_LLVM_FUSION_FUSE_H
#define KOKKOS_CLANG_LLVM_FUSION_FUSE_H

#include "common/Recipe.h"

#include "llvm/IR/Module.h"

namespace kokkos_clang {

class Optimizer;

/// Fills the empty module \p Into with one kernel that does what \p Wanted
/// says. Like any other kernel, it has no loop yet.
void fuse(llvm::Module &Into, const Recipe &Wanted, Optimizer &Passes);

} // namespace kokkos_clang

#endif
