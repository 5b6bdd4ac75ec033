#include "Divergence.h"

#include "Simd.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace kokkos_clang;

bool kokkos_clang::isBarrier(const Instruction &I) {
  return isCallOf(I, BarrierName);
}

Blocks kokkos_clang::reachable(ArrayRef<BasicBlock *> Starts,
                               function_ref<bool(BasicBlock *)> Enters) {
  Blocks Seen(from_range, Starts);
  for (unsigned Next = 0; Next < Seen.size(); ++Next)
    Seen.insert_range(make_filter_range(successors(Seen[Next]), Enters));
  return Seen;
}

namespace {

/// Has LLVM's analysis for GPUs find what differs between our lanes.
class LaneSources final : public TargetTransformInfoImplCRTPBase<LaneSources> {
public:
  explicit LaneSources(const DataLayout &Layout)
      : TargetTransformInfoImplCRTPBase(Layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    const auto *I = dyn_cast<Instruction>(V);
    return I && !I->getType()->isVoidTy() && !isCallOf(*I, TurnName) &&
                   (isCallOf(*I, LaneName) || isa<AllocaInst>(I) ||
                    I->isAtomic() || I->mayHaveSideEffects())
               ? InstructionUniformity::NeverUniform
               : InstructionUniformity::Default;
  }
};

} // namespace

Divergence::Divergence(Function &F) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &Each) {
      return TargetTransformInfo(
          std::make_unique<LaneSources>(Each.getDataLayout()));
    });
  });
  PassBuilder().registerFunctionAnalyses(Analyses);
  UniformityInfo &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
  for (const Instruction &I : instructions(F))
    if (!I.isTerminator() && Uniformity.isDivergent(&I))
      Values.insert(&I);

  // A lane that aborts ends the program, so it keeps no other waiting.
  PostDominatorTree PostDominators(F);
  auto GoesOn = [](const BasicBlock *Block) {
    return !isa<UnreachableInst>(Block->getTerminator());
  };
  SmallVector<DominatorTree::UpdateType> Aborts;
  for (BasicBlock &Block : F)
    for (BasicBlock *Next : Blocks(from_range, successors(&Block)))
      if (!GoesOn(Next))
        Aborts.emplace_back(DominatorTree::Delete, &Block, Next);
  PostDominators.applyUpdates({}, Aborts);
  for (BasicBlock &Block : F) {
    if (!Uniformity.hasDivergentTerminator(Block))
      continue;
    BasicBlock *Join = Joins[&Block] =
        PostDominators.getNode(&Block)->getIDom()->getBlock();
    auto IsBeforeJoin = [&](BasicBlock *Next) {
      return Next != Join && GoesOn(Next);
    };
    Conditional.insert_range(reachable(
        to_vector(make_filter_range(successors(&Block), IsBeforeJoin)),
        IsBeforeJoin));
  }
}
