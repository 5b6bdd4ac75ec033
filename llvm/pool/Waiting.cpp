#include "Waiting.h"

#include "llvm/Optimizer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace kokkos_clang;

/// An update that tries again with what it found needs nobody else to move.
static bool isRetry(const Instruction &I, const Loop &L) {
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  return Swap && !L.isLoopInvariant(Swap->getCompareOperand());
}

static bool endsOnSharedValue(const Loop &L, const DominatorTree &Dominators) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  SmallSetVector<const Instruction *, 32> Causes;
  auto Add = [&](const Value *Cause) {
    if (const auto *I = dyn_cast<Instruction>(Cause); I && L.contains(I))
      Causes.insert(I);
  };
  auto AddBranchBefore = [&](const BasicBlock *Block) {
    Add(Dominators.getNode(Block)->getIDom()->getBlock()->getTerminator());
  };
  for (const BasicBlock *Block : Exiting)
    if (none_of(successors(Block), [](const BasicBlock *Next) {
          return isa<UnreachableInst>(Next->getTerminator());
        }))
      Add(Block->getTerminator());
  for (unsigned Next = 0; Next < Causes.size(); ++Next) {
    const Instruction &I = *Causes[Next];
    if (isRetry(I, L))
      continue;
    if (I.isAtomic() || I.isVolatile())
      return true;
    for_each(I.operand_values(), Add);
    // A flag that is set in one arm of a branch.
    if (isa<PHINode>(I))
      AddBranchBefore(I.getParent());
  }
  return false;
}

bool kokkos_clang::mayWaitForOthers(Function &F, Optimizer &Passes) {
  const auto &Dominators =
      Passes.analyses().getResult<DominatorTreeAnalysis>(F);
  const bool May =
      any_of(Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder(),
             [&](const Loop *L) { return endsOnSharedValue(*L, Dominators); });
  Passes.forgetAnalyses();
  return May;
}
