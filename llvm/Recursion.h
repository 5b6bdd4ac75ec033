#ifndef KOKKOS_CLANG_LLVM_RECURSION_H
#define KOKKOS_CLANG_LLVM_RECURSION_H

#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// Turns the calls of \p F to itself into jumps. Returns false if it cannot.
bool removeRecursion(llvm::Function &F, Optimizer &Passes);

} // namespace kokkos_clang

#endif
