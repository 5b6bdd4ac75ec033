#ifndef KOKKOS_CLANG_LLVM_LEGALITY_H
#define KOKKOS_CLANG_LLVM_LEGALITY_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Refuses a kernel unless a GPU has every operation, type and callee in it.
Refusal checkLegality(const KernelIR &Kernel);

} // namespace kokkos_clang

#endif
