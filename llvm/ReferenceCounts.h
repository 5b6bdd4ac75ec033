#ifndef KOKKOS_CLANG_LLVM_REFERENCECOUNTS_H
#define KOKKOS_CLANG_LLVM_REFERENCECOUNTS_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Whether \p V is Kokkos' function that counts a reference, or drops one.
bool countsReferences(const llvm::Value &V);

/// Makes every copy of a View an untracked one, so that the counting of those
/// that die within the iteration folds away.
void stopCountingReferences(llvm::Module &M);

/// After that and simplification, refuses a kernel where a copy lives on, and
/// so should have been counted.
Refusal checkNoCopyOutlives(const KernelIR &Kernel);

} // namespace kokkos_clang

#endif
