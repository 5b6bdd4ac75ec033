// LLVM's code generators, set up alike for the GPU and for the pool.

#ifndef KOKKOS_CLANG_LLVM_BACKEND_H
#define KOKKOS_CLANG_LLVM_BACKEND_H

#include "llvm/Target/TargetMachine.h"

namespace kokkos_clang {

/// The target must have been registered.
std::unique_ptr<llvm::TargetMachine> createBackend(const llvm::Triple &Target,
                                                   llvm::StringRef Processor,
                                                   llvm::StringRef Features);

std::string emitCode(llvm::Module &Code, llvm::TargetMachine &Machine,
                     llvm::CodeGenFileType Kind);

} // namespace kokkos_clang

#endif
