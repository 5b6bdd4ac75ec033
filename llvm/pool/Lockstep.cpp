// One thread runs all the lanes by cutting the code at its barriers, and
// putting a loop over lanes around each region:
//
//   x = in[lane];                        for (lane) { x[lane] = in[lane];
//   s[lane] = x;                                      s[lane] = x[lane]; }
//   barrier;                    becomes
//   out[lane] = x + s[0];                for (lane) out[lane] = x[lane] + s[0];
//
// A region is all that can be reached from one barrier before the next, so a
// block may be in several. A value that outlives its region is worked out again
// from the lane's number if it can be. If not it is saved: once if it is the
// same in all lanes, and otherwise in an array.

#include "Lockstep.h"

#include "Divergence.h"
#include "Simd.h"
#include "llvm/Optimizer.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace kokkos_clang;

/// A kernel that takes its lanes as rows of so many reads along those rows, and
/// the loop over lanes should too.
static unsigned findRowWidth(const Function &F, unsigned Lanes) {
  using namespace PatternMatch;
  constexpr unsigned LeastWidth = 8;
  for (const Instruction &I : instructions(F)) {
    const Value *Whole = nullptr;
    const APInt *Operand = nullptr;
    const bool IsMask = match(&I, m_And(m_ZExtOrTruncOrSelf(m_Value(Whole)),
                                        m_APInt(Operand))) &&
                        Operand->isMask();
    if (!IsMask && !match(&I, m_URem(m_ZExtOrTruncOrSelf(m_Value(Whole)),
                                     m_APInt(Operand))))
      continue;
    const std::uint64_t Width = Operand->getLimitedValue(Lanes) + IsMask;
    if (isa<Instruction>(Whole) &&
        isCallOf(*cast<Instruction>(Whole), LaneName) && Width >= LeastWidth &&
        Lanes % Width == 0)
      return Width;
  }
  return Lanes;
}

namespace {

class RegionBuilder {
public:
  RegionBuilder(Function &F, unsigned Lanes)
      : F(F), Lanes(Lanes), RowWidth(findRowWidth(F, Lanes)), Differs(F) {}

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
  ConstantInt *numberOf(BasicBlock *Head) const;
  void passVariables(BasicBlock *Head, const Blocks &Region, Value *Lane,
                     IRBuilder<> &Before, IRBuilder<> &Start, IRBuilder<> &End);
  SmallVector<BasicBlock *> copyRegion(const Blocks &Region, PHINode &Chosen,
                                       SwitchInst &Onward);
  void buildRegion(BasicBlock *Head);

  Function &F;
  unsigned Lanes;
  unsigned RowWidth;
  Divergence Differs;
  BasicBlock *Locals = nullptr;
  std::uint64_t LocalBytes = 0;
  /// The block that each region starts with, and the one that starts its loop.
  MapVector<BasicBlock *, BasicBlock *> Heads;
  /// Those that start a turn of a loop.
  SmallPtrSet<BasicBlock *, 4> TurnHeads;
  /// While lanes take turns: the turn's number, and the head that each waits
  /// at.
  AllocaInst *Turn = nullptr;
  AllocaInst *Waiting = nullptr;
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
    if ((isBarrier(I) || isCallOf(I, TurnName)) && &I != Starts.front())
      Starts.push_back(&I);
  Locals = &F.front();
  for (Instruction *Start : Starts) {
    BasicBlock *Head = Start->getParent()->splitBasicBlock(Start);
    Heads[Head] = BasicBlock::Create(F.getContext(), "", &F);
    if (isBarrier(*Start)) {
      Start->eraseFromParent();
    } else if (isCallOf(*Start, TurnName)) {
      TurnHeads.insert(Head);
      Differs.Conditional.insert(Head);
    }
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
                           !Differs.Values.contains(&I) &&
                               !Differs.Conditional.contains(I.getParent()),
                           nullptr, nullptr});
    }
  for (auto [I, Each] : zip(Outliving, Variables)) {
    Each.Current = DemoteRegToStack(*I);
    Each.Saved = allocate(I->getType(), Each.Current->getAlign(),
                          Each.IsUniform ? 1 : Lanes);
  }
}

/// 0 stands for a return. A turn has a higher number than any barrier.
ConstantInt *RegionBuilder::numberOf(BasicBlock *Head) const {
  const size_t Place = Head ? Heads.find(Head) - Heads.begin() + 1 : 0;
  return ConstantInt::get(Type::getInt32Ty(F.getContext()),
                          Place +
                              (TurnHeads.contains(Head) ? Heads.size() : 0));
}

/// Its loads and stores are unconditional, so that no lane's value passes to
/// the next.
void RegionBuilder::passVariables(BasicBlock *Head, const Blocks &Region,
                                  Value *Lane, IRBuilder<> &Before,
                                  IRBuilder<> &Start, IRBuilder<> &End) {
  for (const Variable &Each : Variables) {
    Type *T = Each.Current->getAllocatedType();
    auto SavedAt = [&](IRBuilder<> &Builder) {
      return Each.IsUniform ? Each.Saved
                            : Builder.CreateInBoundsGEP(T, Each.Saved, Lane);
    };
    // Before the first lane can save the next region's value over it.
    IRBuilder<> &Reader = Each.IsUniform ? Before : Start;
    Value *Old = PoisonValue::get(T);
    if (Each.LiveAt.contains(Head))
      Old = Reader.CreateLoad(T, SavedAt(Reader));
    const bool IsDefined = Region.contains(Each.DefinedIn);
    if (IsDefined || Each.LiveAt.contains(Head))
      Start.CreateStore(Old, Each.Current);
    if (IsDefined)
      End.CreateStore(End.CreateLoad(T, Each.Current), SavedAt(End));
  }
}

/// Each way out of the copy gives \p Chosen the number of the next head.
SmallVector<BasicBlock *> RegionBuilder::copyRegion(const Blocks &Region,
                                                    PHINode &Chosen,
                                                    SwitchInst &Onward) {
  MapVector<BasicBlock *, BasicBlock *> Exits;
  auto ExitTo = [&](BasicBlock *Next) {
    BasicBlock *&Exit = Exits[Next];
    if (Exit)
      return Exit;
    IRBuilder<>(Exit = BasicBlock::Create(F.getContext(), "", &F))
        .CreateBr(Chosen.getParent());
    Chosen.addIncoming(numberOf(Next), Exit);
    if (Next)
      Onward.addCase(numberOf(Next), Heads[Next]);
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
  return Copied;
}

/// Starts a loop that counts from 0, where \p Builder is.
static PHINode *openLoop(IRBuilder<> &Builder) {
  BasicBlock *Before = Builder.GetInsertBlock();
  auto *Header =
      BasicBlock::Create(Builder.getContext(), "", Before->getParent());
  Builder.CreateBr(Header);
  Builder.SetInsertPoint(Header);
  PHINode *Counter = Builder.CreatePHI(Builder.getInt32Ty(), 2);
  Counter->addIncoming(Builder.getInt32(0), Before);
  return Counter;
}

static Instruction *closeLoop(IRBuilder<> &Builder, PHINode &Counter,
                              unsigned Trips) {
  Value *Next =
      Builder.CreateAdd(&Counter, Builder.getInt32(1), "", true, true);
  Counter.addIncoming(Next, Builder.GetInsertBlock());
  auto *After =
      BasicBlock::Create(Builder.getContext(), "", Counter.getFunction());
  Instruction *Latch =
      Builder.CreateCondBr(Builder.CreateICmpULT(Next, Builder.getInt32(Trips)),
                           Counter.getParent(), After);
  Builder.SetInsertPoint(After);
  return Latch;
}

void RegionBuilder::buildRegion(BasicBlock *Head) {
  const Blocks Region =
      reachable(Head, [&](BasicBlock *Next) { return !Heads.contains(Next); });
  const bool IsTurn = TurnHeads.contains(Head);
  const bool MayPart = any_of(Region, [&](BasicBlock *Block) {
    return any_of(successors(Block),
                  [&](BasicBlock *Next) { return TurnHeads.contains(Next); });
  });
  auto NewBlock = [&] { return BasicBlock::Create(F.getContext(), "", &F); };
  IRBuilder<> Builder(Heads[Head]);
  Type *Int = Builder.getInt32Ty();
  Value *ThisTurn = IsTurn ? Builder.CreateLoad(Builder.getInt64Ty(), Turn)
                           : static_cast<Value *>(Builder.getInt64(-1));
  Builder.CreateStore(Builder.CreateAdd(ThisTurn, Builder.getInt64(1)), Turn);
  // Where the lanes go next: all to one barrier, or some to a turn.
  AllocaInst *Highest = allocate(Int, Align(4), 1);
  Builder.CreateStore(Builder.getInt32(0), Highest);
  PHINode *Row = openLoop(Builder);
  IRBuilder<> Before(Heads[Head]->getTerminator());
  PHINode *Column = openLoop(Builder);
  Builder.CreateAssumption(
      Builder.CreateICmpULT(Column, Builder.getInt32(RowWidth)));
  Value *Lane = Builder.CreateAdd(
      Builder.CreateMul(Row, Builder.getInt32(RowWidth), "", true, true),
      Column, "", true, true);
  Value *Place = Builder.CreateInBoundsGEP(Int, Waiting, Lane);

  IRBuilder<> Start(NewBlock());
  IRBuilder<> End(NewBlock());
  BasicBlock *Latch = NewBlock();
  Builder.CreateCondBr(
      IsTurn
          ? Builder.CreateICmpEQ(Builder.CreateLoad(Int, Place), numberOf(Head))
          : Builder.getTrue(),
      Start.GetInsertBlock(), Latch);
  PHINode *Chosen = End.CreatePHI(Int, 0);
  passVariables(Head, Region, Lane, Before, Start, End);
  if (MayPart)
    End.CreateStore(Chosen, Place);
  End.CreateStore(
      MayPart ? End.CreateBinaryIntrinsic(Intrinsic::umax,
                                          End.CreateLoad(Int, Highest), Chosen)
              : Chosen,
      Highest);
  End.CreateBr(Latch);

  Builder.SetInsertPoint(Latch);
  Instruction *LaneLatch = closeLoop(Builder, *Column, RowWidth);
  closeLoop(Builder, *Row, Lanes / RowWidth);
  SwitchInst *Onward =
      Builder.CreateSwitch(Builder.CreateLoad(Int, Highest), NewBlock());
  IRBuilder<>(Onward->getDefaultDest()).CreateRetVoid();
  SmallVector<BasicBlock *> Body = copyRegion(Region, *Chosen, *Onward);
  Start.CreateBr(Body.front());
  append_values(Body, Column->getParent(), Start.GetInsertBlock(),
                End.GetInsertBlock());

  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : Body)
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (isCallOf(I, LaneName) || isCallOf(I, TurnName)) {
        I.replaceAllUsesWith(isCallOf(I, LaneName) ? Lane : ThisTurn);
        I.eraseFromParent();
      } else if (isa<LoadInst, StoreInst, AssumeInst>(I) &&
                 getLoadStorePointerOperand(&I) != Highest) {
        Accesses.push_back(&I);
      }
    }
  markLaneLoop(*LaneLatch, Accesses);
}

bool RegionBuilder::run() {
  if (any_of(Differs.Conditional,
             [](const BasicBlock *Block) { return any_of(*Block, isBarrier); }))
    return false;
  findHeads();
  spreadLocals();
  findVariables();
  Turn = allocate(Type::getInt64Ty(F.getContext()), Align(8), 1);
  Waiting = allocate(Type::getInt32Ty(F.getContext()), Align(4), Lanes);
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
  Passes.run("loop-simplify,lcssa", F);
  return RegionBuilder(F, Lanes).run();
}
