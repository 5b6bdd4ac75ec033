#include "Simd.h"

#include "llvm/Optimizer.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr StringLiteral LaneLoopMark = "kokkos.lanes";
static constexpr StringLiteral NoUnrolling = "llvm.loop.unroll.disable";

bool kokkos_clang::isCallOf(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName() == Name;
}

static void markParallel(Instruction &Latch, ArrayRef<Instruction *> Accesses,
                         ArrayRef<StringRef> Flags) {
  LLVMContext &Context = Latch.getContext();
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (Instruction *I : Accesses)
    I->setMetadata(
        LLVMContext::MD_access_group,
        uniteAccessGroups(I->getMetadata(LLVMContext::MD_access_group), Group));
  SmallVector<MDNode *> Notes{MDNode::get(
      Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group})};
  for (const StringRef Each : Flags)
    Notes.push_back(MDNode::get(Context, MDString::get(Context, Each)));
  Latch.setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, Latch.getMetadata(LLVMContext::MD_loop), {}, Notes));
}

/// Left to itself, LLVM would unroll so short a loop before it tried vectors.
void kokkos_clang::markLaneLoop(Instruction &Latch,
                                ArrayRef<Instruction *> Accesses) {
  markParallel(Latch, Accesses, {LaneLoopMark, NoUnrolling});
}

bool kokkos_clang::isLaneLoop(const Loop &L) {
  return findOptionMDForLoop(&L, LaneLoopMark);
}

/// All iterations share the function's variables and scratch.
static bool isInProgramsMemory(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer)
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  const Function &F = *I.getFunction();
  return all_of(Objects, [&](const Value *Each) {
    if (const auto *Load = dyn_cast<LoadInst>(Each))
      return getUnderlyingObject(Load->getPointerOperand(), 0) == F.getArg(0);
    return Each == F.getArg(0) || isa<Constant>(Each);
  });
}

void kokkos_clang::markIndependentLoops(Function &F, Optimizer &Passes) {
  const LoopInfo &Loops = Passes.analyses().getResult<LoopAnalysis>(F);
  for (Instruction &Marker : make_early_inc_range(instructions(F))) {
    if (!isCallOf(Marker, "kokkosIndependent"))
      continue;
    const Loop *L = Loops.getLoopFor(Marker.getParent());
    Marker.eraseFromParent();
    if (!L || !L->getLoopLatch())
      continue;
    SmallVector<Instruction *> Accesses;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (isAssumeLikeIntrinsic(&I) || isInProgramsMemory(I))
          Accesses.push_back(&I);
    markParallel(*L->getLoopLatch()->getTerminator(), Accesses, {});
  }
  Passes.forgetAnalyses();
}

void kokkos_clang::unrollIndexLoops(Function &F, Optimizer &Passes) {
  auto &Evolution = Passes.analyses().getResult<ScalarEvolutionAnalysis>(F);
  constexpr unsigned MaxInstructions = 60'000;
  // Of a loop and all that is inside it, once unrolled.
  DenseMap<const Loop *, std::uint64_t> Sizes;
  const auto Loops =
      Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    const unsigned Trips = Evolution.getSmallConstantTripCount(L);
    std::uint64_t &Size = Sizes[L];
    bool Divides = false;
    for (const BasicBlock *Block : L->blocks()) {
      Size += Block->size();
      Divides |=
          any_of(*Block, [](const Instruction &I) { return I.isIntDivRem(); });
    }
    for (const Loop *Inner : *L)
      Size += Sizes.lookup(Inner);
    Size *= Trips;
    if (Trips > 0 && Divides && !isLaneLoop(*L) && Size <= MaxInstructions &&
        hasUnrollTransformation(L) == TM_Unspecified)
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", Trips);
  }
  Passes.forgetAnalyses();
}

void kokkos_clang::storeWithoutBranches(Function &F) {
  constexpr unsigned MaxInstructions = 12;
  constexpr Align DummyBytes = Align::Constant<64>();
  AllocaInst *Dummy = nullptr;
  for (BasicBlock &Block : F) {
    BasicBlock *Before = Block.getSinglePredecessor();
    auto *Branch =
        Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
    if (!Branch || !Branch->isConditional() || Block.size() > MaxInstructions ||
        !is_contained(successors(Before), Block.getSingleSuccessor()))
      continue;
    const auto Work = make_pointer_range(
        make_range(Block.begin(), Block.getTerminator()->getIterator()));
    auto IsSmallStore = [&](const Instruction *I) {
      const auto *Store = dyn_cast<StoreInst>(I);
      return Store && Store->isSimple() && Store->getAlign() <= DummyBytes &&
             F.getDataLayout().getTypeStoreSize(
                 Store->getValueOperand()->getType()) <= DummyBytes.value();
    };
    if (none_of(Work, IsSmallStore) || !all_of(Work, [&](const Instruction *I) {
          return IsSmallStore(I) || isSafeToSpeculativelyExecute(I);
        }))
      continue;
    if (!Dummy) {
      IRBuilder<> AtEntry(&F.front().front());
      Dummy = AtEntry.CreateAlloca(
          ArrayType::get(AtEntry.getInt8Ty(), DummyBytes.value()));
      Dummy->setAlignment(DummyBytes);
    }
    const bool IfTrue = Branch->getSuccessor(0) == &Block;
    for (Instruction *I : to_vector(Work)) {
      I->moveBefore(Branch->getIterator());
      I->dropUBImplyingAttrsAndMetadata();
      if (!isa<StoreInst>(I))
        continue;
      Value *Place = I->getOperand(1);
      auto *Chosen =
          SelectInst::Create(Branch->getCondition(), IfTrue ? Place : Dummy,
                             IfTrue ? Dummy : Place, "", I->getIterator());
      Chosen->setMetadata(LLVMContext::MD_unpredictable,
                          MDNode::get(F.getContext(), {}));
      I->setOperand(1, Chosen);
    }
    Branch->setMetadata(LLVMContext::MD_unpredictable,
                        MDNode::get(F.getContext(), {}));
  }
}

/// A loop that works lane by lane on what is a vector elsewhere would take it
/// apart and put it together at every turn.
static void splitVectorPhis(const LoopInfo &Loops) {
  for (const Loop *L : Loops.getLoopsInPreorder())
    for (PHINode &Whole : make_early_inc_range(L->getHeader()->phis())) {
      const auto *Vector = dyn_cast<FixedVectorType>(Whole.getType());
      if (!Vector || !L->getLoopLatch() ||
          !isa<InsertElementInst>(
              Whole.getIncomingValueForBlock(L->getLoopLatch())))
        continue;
      IRBuilder<> Joined(&*L->getHeader()->getFirstInsertionPt());
      Value *Rebuilt = PoisonValue::get(Whole.getType());
      for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
        PHINode *Part = IRBuilder<>(&Whole).CreatePHI(
            Vector->getElementType(), Whole.getNumIncomingValues());
        for (BasicBlock *From : Whole.blocks())
          Part->addIncoming(
              Part->getBasicBlockIndex(From) >= 0
                  ? Part->getIncomingValueForBlock(From)
                  : IRBuilder<>(From->getTerminator())
                        .CreateExtractElement(
                            Whole.getIncomingValueForBlock(From), Lane),
              From);
        Rebuilt = Joined.CreateInsertElement(Rebuilt, Part, Lane);
      }
      Whole.replaceAllUsesWith(Rebuilt);
      Whole.eraseFromParent();
    }
}

void kokkos_clang::vectorize(Function &Entry, Optimizer &Passes) {
  Passes.optimize(*Entry.getParent());
  bool HasLaneLoops = false;
  for (Loop *L :
       Passes.analyses().getResult<LoopAnalysis>(Entry).getLoopsInPreorder())
    if (isLaneLoop(*L)) {
      L->setLoopID(makePostTransformationMetadata(
          Entry.getContext(), L->getLoopID(), {NoUnrolling}, {}));
      HasLaneLoops = true;
    }
  Passes.forgetAnalyses();
  // What the lanes save can then stay in registers.
  if (!HasLaneLoops)
    return;
  Passes.run("loop-unroll<O3;no-runtime;no-partial>,sroa,instcombine<no-"
             "verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse",
             Entry);
  splitVectorPhis(Passes.analyses().getResult<LoopAnalysis>(Entry));
  Passes.forgetAnalyses();
  Passes.run("instsimplify,adce", Entry);
}
