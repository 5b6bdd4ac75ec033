#ifndef KOKKOS_CLANG_LLVM_REFERENCECOUNTS_H
#define KOKKOS_CLANG_LLVM_REFERENCECOUNTS_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Makes every copy of a View an untracked one, so that the counting of those
/// that die within the iteration folds away. Returns whether there was any.
bool stopCountingReferences(llvm::Module &M);

/// After that and simplification, refuses a kernel where a copy lives on, and
/// so should have been counted.
Refusal checkNoCopyOutlives(const KernelIR &Kernel);

} // namespace kokkos_clang

#endif
