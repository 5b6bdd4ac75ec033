#ifndef KOKKOS_CLANG_LLVM_EXPORTS_H
#define KOKKOS_CLANG_LLVM_EXPORTS_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Whether \p F is Kokkos', the standard library's or our own.
bool isLibraryFunction(const llvm::Function &F);

/// Whether \p Declared belongs to a system library, or to Kokkos', and so will
/// never have a device version.
bool isHostOnly(const llvm::Function &Declared);

/// The functions of \p Host that a kernel might call from another file or
/// through a pointer, and that a device might be able to run.
std::vector<llvm::Function *> findExports(llvm::Module &Host);

} // namespace kokkos_clang

#endif
