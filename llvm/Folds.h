#ifndef KOKKOS_CLANG_LLVM_FOLDS_H
#define KOKKOS_CLANG_LLVM_FOLDS_H

#include "KernelIR.h"

#include "llvm/IR/Instructions.h"

namespace kokkos_clang {

class Optimizer;

/// Whether \p U is something that its user adds to.
bool isAddend(const llvm::Use &U);

/// Whether the accumulator that \p Load reads is used twice in an update, or by
/// two kinds of operation, as in `m += (x - m) / n`.
bool startsRecurrence(const llvm::LoadInst &Load);

/// Whether a reduction or a scan is proved to give the same value, up to
/// rounding, however its range is split.
bool isPureFold(const KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
