#ifndef KOKKOS_CLANG_LLVM_THREADORDER_H
#define KOKKOS_CLANG_LLVM_THREADORDER_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Orders the dimensions of an MDRange so that neighbouring threads touch
/// neighbouring addresses. Ties keep the order that the policy asks for.
void chooseThreadOrder(KernelIR &Kernel);

} // namespace kokkos_clang

#endif
