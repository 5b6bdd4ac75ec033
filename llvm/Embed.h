#ifndef KOKKOS_CLANG_LLVM_EMBED_H
#define KOKKOS_CLANG_LLVM_EMBED_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Writes \p Kernel into the host's module as the struct in common/Kernel.h.
llvm::GlobalVariable *embed(const KernelIR &Kernel, llvm::Function &Launcher);

/// Writes \p Exports into it as a LinkUnit, and has the runtime told of that
/// while the file is loaded. Its external definitions are what it exports.
void embedExports(const llvm::Module &Exports, llvm::Module &Host);

} // namespace kokkos_clang

#endif
