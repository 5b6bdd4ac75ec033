// A GPU thread stalls at the first use of a load, so a loop runs at the speed
// of how many loads it issues together. LLVM unrolls by 8 and leaves the rest
// as a loop, which is all that a sparse row of 7 ever runs. Unrolling by 4, the
// rest too, keeps loads in flight at every length.

#include "Unroll.h"

#include "Optimizer.h"
#include "RowLoads.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr unsigned ShortCount = 4;

static bool isWorthUnrolling(const Loop &L, unsigned MaxInstructions = 60) {
  unsigned Size = 0;
  bool Loads = false;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (I.isAtomic() || I.isVolatile() || (Call && Call->isConvergent()))
        return false;
      ++Size;
      Loads |= isa<LoadInst>(I);
    }
  return L.isInnermost() && Loads && Size <= MaxInstructions &&
         !(hasUnrollTransformation(&L) & TM_Disable);
}

static void unrollShortLoops(Function &F, FunctionAnalysisManager &Analyses) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Assumptions = Analyses.getResult<AssumptionAnalysis>(F);
  for (Loop *Outermost : to_vector(Loops)) {
    simplifyLoop(Outermost, &Dominators, &Loops, &Evolution, &Assumptions,
                 nullptr, false);
    formLCSSARecursively(*Outermost, Dominators, &Loops, &Evolution);
  }
  walkRowsByPointer(F, Analyses);
  UnrollLoopOptions Options{};
  Options.Count = ShortCount;
  Options.Runtime = Options.UnrollRemainder = true;
  Options.AllowExpensiveTripCount = true;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!isWorthUnrolling(*L))
      continue;
    if (UnrollLoop(L, Options, &Loops, &Evolution, &Dominators, &Assumptions,
                   &Analyses.getResult<TargetIRAnalysis>(F),
                   &Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F),
                   true) == LoopUnrollResult::PartiallyUnrolled)
      L->setLoopAlreadyUnrolled();
  }
}

void kokkos_clang::optimizeAndUnroll(Module &M, Optimizer &Passes) {
  for (Function &F : M)
    if (!F.isDeclaration())
      for (Loop *L :
           Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder())
        addStringMetadataToLoop(L, "llvm.loop.unroll.runtime.disable", 1);
  Passes.forgetAnalyses();
  Passes.optimize(M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    unrollShortLoops(F, Passes.analyses());
    Passes.forgetAnalyses();
    Passes.run("early-cse,simplifycfg,loop-simplify", F);
    widenRowLoads(F, Passes.analyses());
    Passes.forgetAnalyses();
    Passes.tidy(F);
  }
}

void kokkos_clang::unrollLongLoops(Function &F, unsigned Count,
                                   Optimizer &Passes) {
  auto &Evolution = Passes.analyses().getResult<ScalarEvolutionAnalysis>(F);
  constexpr unsigned LargeBody = 200;
  constexpr unsigned ManyTrips = 64;
  for (Loop *L :
       Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    const unsigned Trips = Evolution.getSmallConstantTripCount(L);
    if (isWorthUnrolling(*L) && Trips >= 2 * Count)
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", Count);
    else if (isWorthUnrolling(*L, LargeBody) && Trips >= ManyTrips)
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", ShortCount);
  }
  Passes.forgetAnalyses();
}

void kokkos_clang::unrollComponents(Function &F, Optimizer &Passes) {
  constexpr unsigned MaxTrips = 32;
  constexpr unsigned MaxInstructions = 1500;
  auto &Evolution = Passes.analyses().getResult<ScalarEvolutionAnalysis>(F);
  bool HasAny = false;
  for (Loop *L : Passes.analyses().getResult<LoopAnalysis>(F)) {
    size_t Size = 0;
    for (const BasicBlock *Block : L->blocks())
      Size += Block->size();
    const unsigned Trips = Evolution.getSmallConstantTripCount(L);
    if (!L->isInnermost() || Trips == 0 || Trips > MaxTrips ||
        Trips * Size > MaxInstructions ||
        hasUnrollTransformation(L) != TM_Unspecified)
      continue;
    addStringMetadataToLoop(L, "llvm.loop.unroll.count", Trips);
    HasAny = true;
  }
  Passes.forgetAnalyses();
  if (HasAny)
    Passes.simplify(F);
}
