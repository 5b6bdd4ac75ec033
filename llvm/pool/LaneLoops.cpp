// Code for a GPU tests each lane's number and works each address out afresh:
//
//   for (lane < 128)                     for (lane < min(half, 128))
//     if (lane < half)          becomes    *to++ += *from++;
//       s[lane] += s[lane + half];

#include "LaneLoops.h"

#include "Simd.h"
#include "common/Portion.h"
#include "llvm/Optimizer.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace kokkos_clang;

static bool hasEffects(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) {
    return I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I);
  });
}

/// How many turns of \p L pass the test that it starts with, if those are its
/// first.
static const SCEV *countPassing(const Loop &L, const BranchInst &Test,
                                unsigned Lanes, ScalarEvolution &Evolution) {
  const auto *Comparison = dyn_cast<ICmpInst>(Test.getCondition());
  if (!Comparison || !Comparison->getOperand(0)->getType()->isIntegerTy() ||
      !isUIntN(Comparison->getOperand(0)->getType()->getIntegerBitWidth() - 1,
               Lanes))
    return nullptr;
  const bool IsInverse = Test.getSuccessor(0) == L.getLoopLatch();
  const ICmpInst::Predicate Holds = IsInverse
                                        ? Comparison->getInversePredicate()
                                        : Comparison->getPredicate();
  const auto *Rising =
      dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Comparison->getOperand(0)));
  const SCEV *Limit = Evolution.getSCEV(Comparison->getOperand(1));
  const bool IsSigned = ICmpInst::isSigned(Holds);
  if (!Rising || Rising->getLoop() != &L ||
      !Rising->getStepRecurrence(Evolution)->isOne() ||
      !Evolution.isLoopInvariant(Limit, &L))
    return nullptr;
  const SCEV *First = Rising->getStart();
  if (Holds == ICmpInst::ICMP_EQ && First == Limit)
    return Evolution.getOne(First->getType());
  if (!ICmpInst::isLT(Holds) ||
      (!(IsSigned ? Rising->hasNoSignedWrap() : Rising->hasNoUnsignedWrap()) &&
       !Evolution.willNotOverflow(
           Instruction::Add, IsSigned, First,
           Evolution.getConstant(First->getType(), Lanes - 1))))
    return nullptr;
  return Evolution.getMinusSCEV(IsSigned ? Evolution.getSMaxExpr(Limit, First)
                                         : Evolution.getUMaxExpr(Limit, First),
                                First);
}

static void trim(const Loop &L, ScalarEvolution &Evolution) {
  BasicBlock *Header = L.getHeader();
  BasicBlock *Latch = L.getLoopLatch();
  auto *Test = dyn_cast<BranchInst>(Header->getTerminator());
  const unsigned Lanes = Evolution.getSmallConstantTripCount(&L);
  if (Lanes == 0 || !Test || !Test->isConditional() || Latch == Header ||
      !is_contained(successors(Header), Latch) || hasEffects(Header) ||
      hasEffects(Latch))
    return;
  // The last lane's values leave the loop.
  if (any_of(L.getExitBlock()->phis(), [&](const PHINode &Each) {
        return !L.isLoopInvariant(Each.getIncomingValueForBlock(Latch));
      }))
    return;
  const SCEV *Passing = countPassing(L, *Test, Lanes, Evolution);
  SCEVExpander Expander(Evolution, "lanes");
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  if (!Passing || !Expander.isSafeToExpandAt(Passing, Before))
    return;
  Type *T = Passing->getType();
  Value *Count = Expander.expandCodeFor(
      Evolution.getUMinExpr(Passing, Evolution.getConstant(T, Lanes)), T,
      Before);
  Value *Turn = Expander.expandCodeFor(
      Evolution.getAddRecExpr(Evolution.getZero(T), Evolution.getOne(T), &L,
                              SCEV::FlagNUW),
      T, Test);
  Evolution.forgetLoop(&L);
  IRBuilder<> Builder(Latch->getTerminator());
  auto *Back = cast<BranchInst>(Latch->getTerminator());
  Value *Goes = Builder.CreateICmpULT(
      Builder.CreateNUWAdd(Turn, ConstantInt::get(T, 1)), Count);
  Back->setCondition(Back->getSuccessor(0) == Header ? Goes
                                                     : Builder.CreateNot(Goes));
  // The loop goes round once even for a count of 0.
  Builder.SetInsertPoint(Before);
  Test->setCondition(Test->getSuccessor(0) == Latch
                         ? Builder.CreateIsNull(Count)
                         : Builder.CreateIsNotNull(Count));
}

/// LLVM writes a sum as `or` and a difference as `xor` where it knows the bits,
/// and then cannot see that they are.
static void restoreSums(const Loop &L, ScalarEvolution &Evolution) {
  using namespace PatternMatch;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (!I.getType()->isIntegerTy() || !I.isBitwiseLogicOp())
        continue;
      auto BitsOf = [&](Value *V) {
        return Evolution.getUnsignedRangeMax(Evolution.getSCEV(V))
            .getActiveBits();
      };
      auto IsBelow = [&](Value *Low, Value *High) {
        return BitsOf(Low) <=
               Evolution.getMinTrailingZeros(Evolution.getSCEV(High));
      };
      Value *A = I.getOperand(0);
      Value *B = I.getOperand(1);
      Value *Plain = nullptr;
      if (const APInt *Mask = nullptr;
          match(&I, m_Xor(m_Value(), m_LowBitMask(Mask))) &&
          BitsOf(A) <= Mask->getActiveBits())
        Plain = IRBuilder<>(&I).CreateSub(B, A);
      else if (I.getOpcode() == Instruction::Or &&
               (IsBelow(A, B) || IsBelow(B, A)))
        Plain = IRBuilder<>(&I).CreateAdd(A, B, "", true, true);
      if (!Plain)
        continue;
      Evolution.forgetValue(&I);
      I.replaceAllUsesWith(Plain);
      I.eraseFromParent();
    }
}

/// An index that wrapped from one lane to the next would leave its array. So an
/// access that every lane makes moves evenly.
static void walkByPointers(Loop &L, ScalarEvolution &Evolution,
                           const DominatorTree &Dominators) {
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  SCEVExpander Expander(Evolution, "lanes");
  SmallVector<std::tuple<Use *, Value *, const SCEVConstant *>> Walks;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I) ||
          !Dominators.dominates(Block, L.getLoopLatch()))
        continue;
      Use &Pointer = I.getOperandUse(isa<StoreInst>(I));
      SmallVector<const SCEVPredicate *> Assumed;
      const SCEVAddRecExpr *Walk = Evolution.convertSCEVToAddRecWithPredicates(
          Evolution.getSCEV(Pointer), &L, Assumed);
      const auto *Step =
          Walk && Walk->getLoop() == &L
              ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
              : nullptr;
      // A narrower index may wrap within its array.
      auto IsOfAnInt = [](const SCEVPredicate *Each) {
        return isa<SCEVWrapPredicate>(Each) &&
               cast<SCEVWrapPredicate>(Each)
                       ->getExpr()
                       ->getType()
                       ->getScalarSizeInBits() >= 32;
      };
      if (Step && all_of(Assumed, IsOfAnInt) &&
          Expander.isSafeToExpandAt(Walk->getStart(), Before))
        Walks.emplace_back(
            &Pointer, Expander.expandCodeFor(Walk->getStart(), nullptr, Before),
            Step);
    }
  // LLVM counts instructions, and not what a line costs that is stored piece by
  // piece.
  if (any_of(Walks, [](const auto &Each) {
        const auto *Store =
            dyn_cast<StoreInst>(std::get<Use *>(Each)->getUser());
        return Store &&
               std::get<const SCEVConstant *>(Each)->getAPInt() ==
                   Store->getDataLayout().getTypeAllocSize(
                       Store->getValueOperand()->getType()) &&
               std::get<const SCEVConstant *>(Each)->getAPInt() == 8;
      }))
    addStringMetadataToLoop(&L, "llvm.loop.vectorize.width", StripLanes);
  IRBuilder<> Builder(&L.getHeader()->front());
  PHINode *Lane = Builder.CreatePHI(Builder.getInt64Ty(), 2);
  Builder.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Lane->addIncoming(Builder.getInt64(0), L.getLoopPreheader());
  Lane->addIncoming(
      Builder.CreateAdd(Lane, Builder.getInt64(1), "", true, true),
      L.getLoopLatch());
  for (const auto &[Pointer, Start, Step] : Walks) {
    Builder.SetInsertPoint(cast<Instruction>(Pointer->getUser()));
    Pointer->set(Builder.CreateInBoundsPtrAdd(
        Start, Builder.CreateNSWMul(Lane, Step->getValue())));
  }
}

void kokkos_clang::straightenLaneLoops(Function &F, Optimizer &Passes) {
  auto ForEach = [&](function_ref<void(Loop &, ScalarEvolution &)> Change) {
    Passes.run("loop-simplify,lcssa", F);
    for (Loop *L :
         Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder())
      if (isLaneLoop(*L) && L->isLoopSimplifyForm() &&
          L->getExitingBlock() == L->getLoopLatch())
        Change(*L, Passes.analyses().getResult<ScalarEvolutionAnalysis>(F));
    Passes.forgetAnalyses();
  };
  ForEach([](Loop &L, ScalarEvolution &Evolution) {
    restoreSums(L, Evolution);
    trim(L, Evolution);
  });
  Passes.run("loop-mssa(simple-loop-unswitch<nontrivial>),simplifycfg", F);
  ForEach([&](Loop &L, ScalarEvolution &Evolution) {
    walkByPointers(L, Evolution,
                   Passes.analyses().getResult<DominatorTreeAnalysis>(F));
  });
}
