#ifndef KOKKOS_CLANG_LLVM_EMBED_H
#define KOKKOS_CLANG_LLVM_EMBED_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Writes \p Kernel into the host's module as the struct in common/Kernel.h.
llvm::GlobalVariable *embed(const KernelIR &Kernel, llvm::Module &Host);

} // namespace kokkos_clang

#endif
