#ifndef KOKKOS_CLANG_LLVM_OPTIMIZER_H
#define KOKKOS_CLANG_LLVM_OPTIMIZER_H

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

namespace kokkos_clang {

/// Runs LLVM's own passes and analyses on device code. They are told that there
/// is no C library, so they neither invent calls to it nor fold them.
class Optimizer {
public:
  explicit Optimizer(llvm::TargetMachine &Machine);

  /// Cheap: clears away what inlining leaves.
  void tidy(llvm::Function &F) { run(Tidy, F); }
  /// Brings a kernel to the form that the analyses expect.
  void simplify(llvm::Function &F) { run(Simplify, F); }
  /// Runs passes named as for `opt`.
  void run(llvm::StringRef Pipeline, llvm::Function &F);
  void removeUnused(llvm::Module &M);
  /// Inlines the functions that are marked so.
  void inlineMarked(llvm::Module &M);
  /// The full pipeline, once the kernel has its loop.
  void optimize(llvm::Module &M);

  /// Valid until the next call of any other method.
  llvm::FunctionAnalysisManager &analyses() { return Functions; }
  void forgetAnalyses();

  llvm::TargetMachine &machine() const { return Machine; }

private:
  void run(llvm::FunctionPassManager &Passes, llvm::Function &F);

  llvm::TargetMachine &Machine;
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager CallGraphs;
  llvm::ModuleAnalysisManager Modules;
  llvm::FunctionPassManager Tidy;
  llvm::FunctionPassManager Simplify;
};

/// Makes \p M a module for \p Machine.
void retarget(llvm::Module &M, const llvm::TargetMachine &Machine);

} // namespace kokkos_clang

#endif
