// A loop that all lanes go round alike gets a barrier in each turn. One that
// they leave at different times gets turns that only the lanes still in it
// take. That pays where neighbouring lanes have neighbouring data, as in
//
//   for (int i = team.team_rank(); i < n; i += team.team_size())

#include "Interchange.h"

#include "Divergence.h"
#include "llvm/Optimizer.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace kokkos_clang;

static bool waits(const BasicBlock *Block) { return any_of(*Block, isBarrier); }

static void addBarrier(BasicBlock &Block) {
  IRBuilder<> Builder(&Block, Block.getFirstInsertionPt());
  Builder.CreateCall(
      Block.getModule()->getOrInsertFunction(BarrierName, Builder.getVoidTy()));
}

/// What each turn adds to \p Counter, if it strides over the other lanes' data.
static Value *strideOf(PHINode &Counter, const Loop &L,
                       const Divergence &Differs) {
  using namespace PatternMatch;
  Value *Step = nullptr;
  const bool Strides = match(Counter.getIncomingValueForBlock(L.getLoopLatch()),
                             m_c_NSWAdd(m_Specific(&Counter), m_Value(Step))) &&
                       L.isLoopInvariant(Step) &&
                       !Differs.Values.contains(Step) &&
                       Differs.Values.contains(&Counter);
  const auto *Known = dyn_cast_if_present<ConstantInt>(Step);
  constexpr std::int64_t LeastStride = 8;
  return Strides && (!Known || Known->getSExtValue() >= LeastStride) ? Step
                                                                     : nullptr;
}

static void takeTurns(const Loop &L, const Divergence &Differs) {
  BasicBlock *Header = L.getHeader();
  IRBuilder<> Builder(Header, Header->getFirstInsertionPt());
  Value *Turn = Builder.CreateCall(
      Header->getModule()->getOrInsertFunction(TurnName, Builder.getInt64Ty()));
  for (PHINode &Counter : make_early_inc_range(Header->phis())) {
    Value *Step = strideOf(Counter, L, Differs);
    if (!Step)
      continue;
    Counter.replaceAllUsesWith(Builder.CreateAdd(
        Counter.getIncomingValueForBlock(L.getLoopPreheader()),
        Builder.CreateMul(Builder.CreateTrunc(Turn, Counter.getType()), Step)));
    Counter.eraseFromParent();
  }
}

void kokkos_clang::interchangeLoops(Function &F, Optimizer &Passes) {
  Passes.run("loop-simplify,lcssa", F);
  const Divergence Differs(F);
  const auto &Dominators =
      Passes.analyses().getResult<DominatorTreeAnalysis>(F);
  SmallVector<BasicBlock *> Barriers;
  SmallPtrSet<const BasicBlock *, 4> Partings;
  for (const Loop *L :
       Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    BasicBlock *Exit = L->getUniqueExitBlock();
    if (!Exit || !L->isLoopSimplifyForm() || any_of(L->blocks(), waits))
      continue;
    if (!Differs.Conditional.contains(L->getHeader()) &&
        !Differs.Conditional.contains(Exit)) {
      append_values(Barriers, L->getHeader(), Exit);
      continue;
    }
    if ((L->getParentLoop() &&
         Differs.Conditional.contains(L->getParentLoop()->getHeader())) ||
        none_of(L->getHeader()->phis(),
                [&](PHINode &Each) { return strideOf(Each, *L, Differs); }))
      continue;
    const DomTreeNode *Parting = Dominators.getNode(L->getHeader());
    while (Differs.Conditional.contains(Parting->getBlock()))
      Parting = Parting->getIDom();
    // With no test before the loop, they part at its latch.
    BasicBlock *Join = Parting->getBlock() == L->getLoopPreheader()
                           ? Exit
                           : Differs.Joins.lookup(Parting->getBlock());
    if (!Join || Differs.Conditional.contains(Join) ||
        !Partings.insert(Join).second)
      continue;
    takeTurns(*L, Differs);
    Barriers.push_back(Join);
  }
  for (BasicBlock *Block : Blocks(from_range, Barriers))
    addBarrier(*Block);
  Passes.forgetAnalyses();
}
