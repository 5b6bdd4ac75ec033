#ifndef KOKKOS_CLANG_LLVM_LOWERTODEVICE_H
#define KOKKOS_CLANG_LLVM_LOWERTODEVICE_H

#include "common/Traits.h"

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Gives a kernel its loop, from llvm/device. Returns the entry, which takes
/// the address of the launch's parameters. The machine's primitives stay
/// undefined.
llvm::Function &lowerToDevice(llvm::Module &Kernel, const KernelTraits &Traits);

/// Links in what \p Into needs from one of our own libraries.
void linkLibrary(llvm::Module &Into, llvm::StringRef Bitcode);

/// Hides all but \p Entry, and has it inlined where that is allowed.
void keepOnly(llvm::Function &Entry);

} // namespace kokkos_clang

#endif
