// A kernel's PoolEntry is linked into the host's module, so that it needs no
// compiler at run time. It comes from the same bitcode as the optimiser's
// versions, and so gives their bits, which the host's own closure would not.

#ifndef KOKKOS_CLANG_LLVM_POOL_ENTRIES_H
#define KOKKOS_CLANG_LLVM_POOL_ENTRIES_H

#include "llvm/KernelIR.h"

#include "llvm/IR/PassManager.h"

namespace kokkos_clang {

/// Whether the kernels launched by \p Launcher get entries. Debuggers and
/// sanitizers must see the program's own code.
bool wantsPoolEntries(const llvm::Function &Launcher);

llvm::Function *declarePoolEntry(const KernelIR &Kernel,
                                 llvm::Function &Launcher);

/// Defines those that are still in use. It must run after the host's optimiser,
/// which would fold their math.
struct PoolEntriesPass : llvm::PassInfoMixin<PoolEntriesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &Host,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace kokkos_clang

#endif
