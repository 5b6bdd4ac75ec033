#ifndef KOKKOS_CLANG_LLVM_HOSTHOOKS_H
#define KOKKOS_CLANG_LLVM_HOSTHOOKS_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace kokkos_clang {

/// Calls the runtime's function \p Name, which takes pointers, if the program
/// has one.
void callHookBefore(llvm::Instruction &Call, llvm::StringRef Name,
                    llvm::ArrayRef<llvm::Value *> Arguments = {});

/// Tells the runtime of what no page fault can: that host code reads a clock,
/// hands a pointer to C code, or allocates a large array.
struct HostHooksPass : llvm::PassInfoMixin<HostHooksPass> {
  static llvm::PreservedAnalyses run(llvm::Module &Host,
                                     llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace kokkos_clang

#endif
