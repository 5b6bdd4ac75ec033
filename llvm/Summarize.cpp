#include "Summarize.h"

#include "Expressions.h"
#include "Optimizer.h"
#include "Origins.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;
using namespace kokkos_clang;

static std::uint32_t rootAt(KernelIR &Kernel, std::uint32_t Offset) {
  const auto Known = find_if(
      Kernel.Roots, [&](const Root &Each) { return Each.Offset == Offset; });
  if (Known != Kernel.Roots.end())
    return Known - Kernel.Roots.begin();
  Kernel.Roots.push_back(
      {Offset, Kernel.Pointers[Offset].TheKind == Field::ViewData});
  return Kernel.Roots.size() - 1;
}

/// Whether every iteration that ends has run \p I.
static bool alwaysRuns(const Instruction &I, const DominatorTree &Dominators) {
  return all_of(*I.getFunction(), [&](const BasicBlock &Block) {
    return !isa<ReturnInst>(Block.getTerminator()) ||
           Dominators.dominates(I.getParent(), &Block);
  });
}

/// desul starts a compare-and-swap loop with a plain load, which is as harmless
/// as the swap itself.
static bool seedsAtomic(const Instruction &I) {
  return isa<LoadInst>(I) &&
         any_of(I.getOperand(0)->users(), IsaPred<AtomicCmpXchgInst>) &&
         all_of(I.users(), IsaPred<PHINode, AtomicCmpXchgInst>);
}

static void summarizeFunction(KernelIR &Kernel, Function &F,
                              const Origins &Pointers,
                              FunctionAnalysisManager &Analyses) {
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  const auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  const bool IsBody = &F == Kernel.function(Body);
  Kernel.Traits.HasLoops |= IsBody && !Loops.empty();

  ExpressionBuilder Expressions(Kernel.Nodes, Evolution);
  std::set<std::array<std::uint32_t, 4>> Seen;
  for (Instruction &I : instructions(F)) {
    // Even one that is only compared must become a device address.
    if (std::optional<std::uint32_t> Offset = argumentOffset(I))
      if (I.getType()->isPointerTy())
        rootAt(Kernel, *Offset);

    for (const MemoryUse &Use : memoryUses(I))
      for (const Value *Origin : Pointers.of(Use.Pointer)) {
        const std::optional<std::uint32_t> Offset = argumentOffset(*Origin);
        if (!Offset)
          continue;
        Access Found{rootAt(Kernel, *Offset),
                     seedsAtomic(I) ? Access::Atomic : Use.Kind,
                     ExpressionBuilder::UnknownNode,
                     Use.Bytes ? Expressions.build(Use.Bytes)
                               : ExpressionBuilder::UnknownNode};
        const SCEV *Address = Evolution.getSCEV(Use.Pointer);
        const auto *Base =
            dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Address));
        if (Base && Base->getValue() == Origin) {
          Found.Offset =
              Expressions.build(Evolution.removePointerBase(Address));
          if (Found.TheKind == Access::MayWrite && IsBody &&
              !Loops.getLoopFor(I.getParent()) && alwaysRuns(I, Dominators))
            Found.TheKind = Access::MustWrite;
        }
        if (Seen.insert(
                    {Found.TheRoot, Found.TheKind, Found.Offset, Found.Bytes})
                .second)
          Kernel.Accesses.push_back(Found);
      }
  }
}

Refusal kokkos_clang::summarize(KernelIR &Kernel, Optimizer &Passes) {
  for (Function *F : Kernel.functions()) {
    const Origins Pointers(*F);
    if (Refusal Refused = Pointers.check())
      return Refused;
    summarizeFunction(Kernel, *F, Pointers, Passes.analyses());
    Passes.forgetAnalyses();
  }
  return {};
}
