#ifndef KOKKOS_CLANG_LLVM_FOLDS_H
#define KOKKOS_CLANG_LLVM_FOLDS_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Whether \p U is something that its user adds to.
bool isAddend(const llvm::Use &U);

/// Whether a reduction or a scan is proved to give the same value, up to
/// rounding, however its range is split.
bool isPureFold(const KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
