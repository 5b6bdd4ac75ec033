#ifndef KOKKOS_CLANG_LLVM_FOLDS_H
#define KOKKOS_CLANG_LLVM_FOLDS_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Whether a reduction is proved to give the same value, up to rounding,
/// however its range is split.
bool isPureFold(const KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
