#ifndef KOKKOS_CLANG_LLVM_NESTEDRANGES_H
#define KOKKOS_CLANG_LLVM_NESTEDRANGES_H

#include "Origins.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

#include <deque>

namespace kokkos_clang {

/// One nested parallel_for or parallel_reduce in a team's body.
struct NestedLoop {
  llvm::CallInst *Begin = nullptr;
  /// Null if the range never ends.
  llvm::CallInst *End = nullptr;
  /// Null unless the range is still one loop.
  llvm::CallInst *Index = nullptr;
  NestedLoop *Parent = nullptr;
  /// Its own instructions, and those of the ranges inside it.
  std::vector<llvm::Instruction *> Contents;

  /// Set if only a conflict in memory could keep it from spreading over lanes.
  std::optional<unsigned> Number;
  bool HasNumberedChild = false;
};

/// The nested ranges of one function, outermost first.
class NestedLoops {
public:
  NestedLoops(llvm::Function &F, const Origins &Pointers,
              llvm::FunctionAnalysisManager &Analyses);

  /// False if LLVM has merged or copied their markers beyond recognition.
  bool areWellFormed() const { return AreWellFormed; }

  NestedLoop *around(const llvm::Instruction &I) const {
    return Innermost.lookup(&I);
  }

  std::deque<NestedLoop> All;

private:
  void add(llvm::CallInst &Begin);

  llvm::DenseMap<const llvm::Instruction *, NestedLoop *> Innermost;
  bool AreWellFormed = true;
};

/// Whether other threads can see what \p Use touches. Slots do not count: the
/// overlay orders its own use of them.
bool isShared(const MemoryUse &Use, const Origins &Pointers);

} // namespace kokkos_clang

#endif
