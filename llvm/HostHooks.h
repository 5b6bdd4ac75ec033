#ifndef KOKKOS_CLANG_LLVM_HOSTHOOKS_H
#define KOKKOS_CLANG_LLVM_HOSTHOOKS_H

#include "llvm/IR/PassManager.h"

namespace kokkos_clang {

/// Tells the runtime of the two things in host code that no page fault can:
/// that it reads a clock, and that it hands a pointer to C code.
struct HostHooksPass : llvm::PassInfoMixin<HostHooksPass> {
  static llvm::PreservedAnalyses run(llvm::Module &Host,
                                     llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace kokkos_clang

#endif
