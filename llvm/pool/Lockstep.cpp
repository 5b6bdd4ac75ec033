// One thread runs all the lanes by cutting the code at its barriers, and
// putting a loop over lanes around each region:
//
//   x = in[lane];                        for (lane) { x[lane] = in[lane];
//   s[lane] = x;                                      s[lane] = x[lane]; }
//   barrier;                    becomes
//   out[lane] = x + s[n - lane];         for (lane) out[lane] = x[lane] + s[n -
//   lane];
//
// A region is all that can be reached from one barrier before the next, so a
// block may be in several. A value that outlives its region is worked out again
// from the lane's number if it can be. If not it is saved: once if it is the
// same in all lanes, and otherwise in an array.

#include "Lockstep.h"

#include "Simd.h"
#include "llvm/Optimizer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace kokkos_clang;

using Blocks = SmallSetVector<BasicBlock *, 16>;

static constexpr StringLiteral LaneName = "kokkosLane";
static constexpr StringLiteral BarrierName = "kokkosBarrier";

static bool isBarrier(const Instruction &I) { return isCallOf(I, BarrierName); }

/// Those reached from \p Starts by way of blocks for which \p Enters holds.
static Blocks reachable(ArrayRef<BasicBlock *> Starts,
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
    return I && !I->getType()->isVoidTy() &&
                   (isCallOf(*I, LaneName) || isa<AllocaInst>(I) ||
                    I->isAtomic() || I->mayHaveSideEffects())
               ? InstructionUniformity::NeverUniform
               : InstructionUniformity::Default;
  }
};

struct Divergence {
  explicit Divergence(Function &F);

  SmallPtrSet<const Value *, 32> Values;
  /// Those that some lanes may reach without the others.
  Blocks Conditional;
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
    const BasicBlock *Join =
        PostDominators.getNode(&Block)->getIDom()->getBlock();
    auto IsBeforeJoin = [&](BasicBlock *Next) {
      return Next != Join && GoesOn(Next);
    };
    Conditional.insert_range(reachable(
        to_vector(make_filter_range(successors(&Block), IsBeforeJoin)),
        IsBeforeJoin));
  }
}

void kokkos_clang::shareUniformLoops(Function &F, Optimizer &Passes) {
  Passes.run("loop-simplify,lcssa", F);
  const Divergence Differs(F);
  FunctionCallee Barrier = F.getParent()->getOrInsertFunction(
      BarrierName, Type::getVoidTy(F.getContext()));
  for (const Loop *L :
       Passes.analyses().getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    BasicBlock *Exit = L->getUniqueExitBlock();
    if (!Exit || Differs.Conditional.contains(L->getHeader()) ||
        Differs.Conditional.contains(Exit))
      continue;
    for (BasicBlock *Block : {L->getHeader(), Exit})
      IRBuilder<>(Block, Block->getFirstInsertionPt()).CreateCall(Barrier);
  }
  Passes.forgetAnalyses();
}

namespace {

class RegionBuilder {
public:
  RegionBuilder(Function &F, unsigned Lanes) : F(F), Lanes(Lanes), Differs(F) {}

  bool run();

private:
  /// A value that outlives a region.
  struct Variable {
    BasicBlock *DefinedIn;
    /// The heads at which it is still wanted.
    SmallPtrSet<BasicBlock *, 4> LiveAt;
    bool IsUniform;
    /// While a lane runs.
    AllocaInst *Current;
    AllocaInst *Saved;
  };

  AllocaInst *allocate(Type *T, Align Aligned, unsigned Count);
  void findHeads();
  void spreadLocals();
  SmallPtrSet<BasicBlock *, 4> headsWanting(Instruction &I) const;
  bool followsFromLane(const Value *V, unsigned Depth = 0) const;
  Value *recompute(Value *V, Instruction *Before);
  void findVariables();
  void buildRegion(BasicBlock *Head);

  Function &F;
  unsigned Lanes;
  Divergence Differs;
  BasicBlock *Locals = nullptr;
  std::uint64_t LocalBytes = 0;
  /// The block that each region starts with, and the one that starts its loop.
  MapVector<BasicBlock *, BasicBlock *> Heads;
  std::vector<Variable> Variables;
};

} // namespace

AllocaInst *RegionBuilder::allocate(Type *T, Align Aligned, unsigned Count) {
  AllocaInst *Local = IRBuilder<>(Locals, Locals->begin())
                          .CreateAlloca(ArrayType::get(T, Count));
  Local->setAlignment(Aligned);
  LocalBytes += *Local->getAllocationSize(F.getDataLayout());
  return Local;
}

void RegionBuilder::findHeads() {
  SmallVector<Instruction *> Starts{&F.front().front()};
  for (Instruction &I : instructions(F))
    if (isBarrier(I) && &I != Starts.front())
      Starts.push_back(&I);
  Locals = &F.front();
  for (Instruction *Start : Starts) {
    Heads[Start->getParent()->splitBasicBlock(Start)] =
        BasicBlock::Create(F.getContext(), "", &F);
    if (isBarrier(*Start))
      Start->eraseFromParent();
  }
}

/// Gives each lane its own copy of each local variable.
void RegionBuilder::spreadLocals() {
  const FunctionCallee Lane = F.getParent()->getOrInsertFunction(
      LaneName, Type::getInt32Ty(F.getContext()));
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (I->isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(I))
      I->eraseFromParent();
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    auto *Own = dyn_cast<AllocaInst>(I);
    if (!Own)
      continue;
    IRBuilder<> Builder(Own);
    Type *Padded = ArrayType::get(
        Builder.getInt8Ty(),
        alignTo(*Own->getAllocationSize(F.getDataLayout()), Own->getAlign()));
    Value *Number = Builder.CreateCall(Lane);
    Value *Mine = Builder.CreateInBoundsGEP(
        Padded, allocate(Padded, Own->getAlign(), Lanes), Number);
    Differs.Values.insert_range(ArrayRef{Number, Mine});
    Own->replaceAllUsesWith(Mine);
    Differs.Values.erase(Own);
    Own->eraseFromParent();
  }
}

static Instruction *placeOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

SmallPtrSet<BasicBlock *, 4> RegionBuilder::headsWanting(Instruction &I) const {
  Blocks Live;
  auto Add = [&](BasicBlock *Block) {
    if (Block != I.getParent())
      Live.insert(Block);
  };
  for (const Use &U : I.uses())
    Add(placeOf(U)->getParent());
  for (unsigned Next = 0; Next < Live.size(); ++Next)
    for_each(predecessors(Live[Next]), Add);
  return {from_range, make_filter_range(Live, [&](BasicBlock *Block) {
            return Heads.contains(Block);
          })};
}

bool RegionBuilder::followsFromLane(const Value *V, unsigned Depth) const {
  if (!Differs.Values.contains(V) || isCallOf(*cast<Instruction>(V), LaneName))
    return true;
  constexpr unsigned MaxDepth = 8;
  return Depth < MaxDepth &&
         isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst, SelectInst>(
             V) &&
         all_of(
             cast<User>(V)->operands(),
             [&](const Value *Each) {
               return followsFromLane(Each, Depth + 1);
             });
}

Value *RegionBuilder::recompute(Value *V, Instruction *Before) {
  if (!Differs.Values.contains(V))
    return V;
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(recompute(Operand, Before));
  Copy->insertBefore(Before->getIterator());
  Differs.Values.insert(Copy);
  return Copy;
}

void RegionBuilder::findVariables() {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    if (!Differs.Values.contains(I) || !followsFromLane(I) ||
        headsWanting(*I).empty())
      continue;
    // A phi may list one block twice, and must then have one value for it.
    DenseMap<Instruction *, Value *> Copies;
    for (Use *U : to_vector(make_pointer_range(I->uses()))) {
      Value *&Copy = Copies[placeOf(*U)];
      U->set(Copy ? Copy : Copy = recompute(I, placeOf(*U)));
    }
  }
  SmallVector<Instruction *> Outliving;
  for (Instruction &I : instructions(F))
    if (auto LiveAt = headsWanting(I);
        I.getParent() != Locals && !LiveAt.empty()) {
      Outliving.push_back(&I);
      Variables.push_back({I.getParent(), std::move(LiveAt),
                           !Differs.Values.contains(&I), nullptr, nullptr});
    }
  for (auto [I, Each] : zip(Outliving, Variables)) {
    Each.Current = DemoteRegToStack(*I);
    Each.Saved = allocate(I->getType(), Each.Current->getAlign(),
                          Each.IsUniform ? 1 : Lanes);
  }
}

void RegionBuilder::buildRegion(BasicBlock *Head) {
  const Blocks Region =
      reachable(Head, [&](BasicBlock *Next) { return !Heads.contains(Next); });
  auto NewBlock = [&] { return BasicBlock::Create(F.getContext(), "", &F); };
  BasicBlock *Header = NewBlock();
  BasicBlock *Latch = NewBlock();
  SmallVector<BasicBlock *> Body{Header, Latch};
  IRBuilder<> Before(Heads[Head]);
  IRBuilder<> Start(Header);
  IRBuilder<> End(Latch);
  PHINode *Lane = Start.CreatePHI(Start.getInt32Ty(), 2);
  auto SavedAt = [&](IRBuilder<> &Builder, const Variable &Each) {
    return Each.IsUniform
               ? Each.Saved
               : Builder.CreateInBoundsGEP(Each.Current->getAllocatedType(),
                                           Each.Saved, Lane);
  };
  for (const Variable &Each : Variables)
    if (Each.LiveAt.contains(Head)) {
      // Before the first lane can save the next region's value over it.
      IRBuilder<> &Reader = Each.IsUniform ? Before : Start;
      Start.CreateStore(Reader.CreateLoad(Each.Current->getAllocatedType(),
                                          SavedAt(Reader, Each)),
                        Each.Current);
    }
  Before.CreateBr(Header);

  PHINode *Chosen = End.CreatePHI(End.getInt32Ty(), 0);
  Value *NextLane = End.CreateAdd(Lane, End.getInt32(1), "", true, true);
  Lane->addIncoming(End.getInt32(0), Heads[Head]);
  Lane->addIncoming(NextLane, Latch);
  BasicBlock *After = NewBlock();
  End.CreateCondBr(End.CreateICmpULT(NextLane, End.getInt32(Lanes)), Header,
                   After);
  BasicBlock *Finished = NewBlock();
  IRBuilder<>(Finished).CreateRetVoid();
  SwitchInst *Onward = IRBuilder<>(After).CreateSwitch(Chosen, Finished);

  // Null stands for a return.
  DenseMap<BasicBlock *, BasicBlock *> Exits;
  auto ExitTo = [&](BasicBlock *Next) {
    BasicBlock *&Exit = Exits[Next];
    if (Exit)
      return Exit;
    IRBuilder<> Builder(Body.emplace_back(Exit = NewBlock()));
    for (const Variable &Each : Variables)
      if (Each.LiveAt.contains(Next) && Region.contains(Each.DefinedIn))
        Builder.CreateStore(
            Builder.CreateLoad(Each.Current->getAllocatedType(), Each.Current),
            SavedAt(Builder, Each));
    Builder.CreateBr(Latch);
    ConstantInt *Number = Builder.getInt32(Exits.size());
    Chosen->addIncoming(Number, Exit);
    if (Next)
      Onward->addCase(Number, Heads[Next]);
    return Exit;
  };

  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Copied;
  for (BasicBlock *Block : Region) {
    Copies[Block] = Copied.emplace_back(CloneBasicBlock(Block, Copies, "", &F));
    for (PHINode &Phi : Copied.back()->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned Edge) {
            return !Region.contains(Phi.getIncomingBlock(Edge));
          },
          false);
    Instruction *Last = Copied.back()->getTerminator();
    for (unsigned Edge = 0; Edge < Last->getNumSuccessors(); ++Edge)
      if (Heads.contains(Last->getSuccessor(Edge)))
        Last->setSuccessor(Edge, ExitTo(Last->getSuccessor(Edge)));
    if (isa<ReturnInst>(Last))
      ReplaceInstWithInst(Last, BranchInst::Create(ExitTo(nullptr)));
  }
  remapInstructionsInBlocks(Copied, Copies);
  Start.CreateBr(Copied.front());
  append_range(Body, Copied);

  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : Body)
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (isCallOf(I, LaneName)) {
        I.replaceAllUsesWith(Lane);
        I.eraseFromParent();
      } else if (isa<LoadInst, StoreInst>(I)) {
        Accesses.push_back(&I);
      }
    }
  markLaneLoop(*Latch->getTerminator(), Accesses);
}

bool RegionBuilder::run() {
  if (any_of(Differs.Conditional,
             [](const BasicBlock *Block) { return any_of(*Block, isBarrier); }))
    return false;
  findHeads();
  spreadLocals();
  findVariables();
  // They are on the stack of one of OpenMP's threads.
  if (constexpr std::uint64_t MaxLocalBytes = 256 << 10;
      LocalBytes > MaxLocalBytes)
    return false;
  for (BasicBlock *Head : Heads.keys())
    buildRegion(Head);
  Locals->getTerminator()->setSuccessor(0, Heads.front().second);
  EliminateUnreachableBlocks(F);
  return true;
}

bool kokkos_clang::runInLockstep(Function &F, unsigned Lanes,
                                 Optimizer &Passes) {
  if (Lanes == 1) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isCallOf(I, LaneName))
        I.replaceAllUsesWith(ConstantInt::get(I.getType(), 0));
      if (isCallOf(I, LaneName) || isBarrier(I))
        I.eraseFromParent();
    }
    return true;
  }
  // What leaves a loop that lanes end at different turns then has a name.
  Passes.run("simplifycfg,loop-simplify,lcssa", F);
  return RegionBuilder(F, Lanes).run();
}
