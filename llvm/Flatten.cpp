#include "Flatten.h"

#include "Optimizer.h"
#include "Recursion.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace kokkos_clang;

bool Flattener::inlineCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction())
        if (!Callee->isDeclaration())
          Calls.push_back(Call);

  unsigned Size = F.getInstructionCount();
  bool Changed = false;
  // Last first: each inlining moves the rest of its block.
  for (CallBase *Call : reverse(Calls)) {
    Function &Callee = *Call->getCalledFunction();
    flatten(Callee);
    Progress &Inner = Seen[&Callee];
    Inner.IsRecursive |= !Inner.IsFinished;
    if (Inner.IsRecursive || Size + Inner.Instructions > MaxInstructions ||
        !isInlineViable(Callee).isSuccess())
      continue;
    Size += Inner.Instructions;
    InlineFunctionInfo Info;
    Changed |= InlineFunction(*Call, Info).isSuccess();
  }
  return Changed;
}

void Flattener::flatten(Function &F) {
  if (!Seen.try_emplace(&F).second)
    return;
  // A later round inlines what has stopped being a call through a pointer.
  constexpr int MaxRounds = 4;
  for (int Round = 0; Round < MaxRounds; ++Round) {
    if (!inlineCalls(F) && Round > 0)
      break;
    Passes.tidy(F);
  }
  if (Seen[&F].IsRecursive && removeRecursion(F, Passes))
    Seen[&F].IsRecursive = false;
  Progress &Done = Seen[&F];
  Done.IsFinished = true;
  Done.Instructions = F.getInstructionCount();
}
