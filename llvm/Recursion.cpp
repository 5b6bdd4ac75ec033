// Every analysis of a kernel looks at one function, so recursion must become a
// loop. The values that outlive a call are put in variables, and each variable
// becomes an array with an element for each depth. A call stores its arguments
// one element up, notes where to come back to, and jumps to the start; a return
// goes one element down.

#include "Recursion.h"

#include "DeviceCalls.h"
#include "Optimizer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace kokkos_clang;

/// The GPU sets this much aside for each of some 270,000 threads.
static constexpr std::uint64_t StackBytes = 16 << 10;
static constexpr std::uint64_t MinDepth = 32;

static SmallVector<CallInst *> callsToItself(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledFunction() == &F)
      Calls.push_back(Call);
  return Calls;
}

static bool isLiveInto(const Instruction &Defined,
                       const SmallPtrSetImpl<const BasicBlock *> &Blocks) {
  SmallSetVector<const BasicBlock *, 8> Live;
  for (const Use &U : Defined.uses()) {
    const auto *Phi = dyn_cast<PHINode>(U.getUser());
    Live.insert(Phi ? Phi->getIncomingBlock(U)
                    : cast<Instruction>(U.getUser())->getParent());
  }
  for (unsigned Next = 0; Next < Live.size(); ++Next) {
    if (Live[Next] == Defined.getParent())
      continue;
    if (Blocks.contains(Live[Next]))
      return true;
    Live.insert_range(predecessors(Live[Next]));
  }
  return false;
}

namespace {

class FrameStack {
public:
  FrameStack(Function &F, ArrayRef<CallInst *> Calls) : F(F), Calls(Calls) {}

  /// Leaves \p F doing what it did, with no value in a register across a call.
  void moveToVariables();
  std::uint64_t frameBytes() const;
  void makeLoop(std::uint64_t MaxDepth);

private:
  Value *atDepth(IRBuilder<> &Builder, AllocaInst &Variable,
                 int Above = 0) const;
  void stackVariables(std::uint64_t MaxDepth);

  Function &F;
  ArrayRef<CallInst *> Calls;
  /// For each parameter that changes from call to call.
  DenseMap<unsigned, AllocaInst *> Parameters;
  AllocaInst *ReturnSite = nullptr;
  AllocaInst *Depth = nullptr;
  BasicBlock *Start = nullptr;
  SmallVector<AllocaInst *> Variables;
};

} // namespace

void FrameStack::moveToVariables() {
  BasicBlock &Entry = F.getEntryBlock();
  Start = Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
  IRBuilder<> Builder(Entry.getTerminator());
  ReturnSite = Builder.CreateAlloca(Builder.getInt32Ty());
  for (Argument &Parameter : F.args()) {
    const unsigned Number = Parameter.getArgNo();
    if (all_of(Calls, [&](CallInst *Call) {
          return Call->getArgOperand(Number) == &Parameter;
        }))
      continue;
    AllocaInst *Variable = Parameters[Number] =
        IRBuilder<>(ReturnSite).CreateAlloca(Parameter.getType());
    Parameter.replaceAllUsesWith(
        IRBuilder<>(&Start->front()).CreateLoad(Parameter.getType(), Variable));
    Builder.CreateStore(&Parameter, Variable);
  }
  SmallPtrSet<const BasicBlock *, 4> Resumed;
  for (CallInst *Call : Calls)
    Resumed.insert(Call->getParent()->splitBasicBlock(Call->getNextNode()));
  SmallVector<Instruction *> Kept;
  for (Instruction &I : instructions(F))
    if (!isa<AllocaInst>(I) && isLiveInto(I, Resumed))
      Kept.push_back(&I);
  for (Instruction *I : Kept)
    DemoteRegToStack(*I);
  for (Instruction &I : Entry)
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
}

std::uint64_t FrameStack::frameBytes() const {
  std::uint64_t Bytes = 0;
  for (const AllocaInst *Variable : Variables)
    Bytes += alignTo(*Variable->getAllocationSize(F.getDataLayout()),
                     Variable->getAlign());
  return Bytes;
}

Value *FrameStack::atDepth(IRBuilder<> &Builder, AllocaInst &Variable,
                           int Above) const {
  Value *Now = Builder.CreateLoad(Builder.getInt32Ty(), Depth);
  return Builder.CreateGEP(Variable.getAllocatedType()->getArrayElementType(),
                           &Variable,
                           Builder.CreateAdd(Now, Builder.getInt32(Above)));
}

void FrameStack::stackVariables(std::uint64_t MaxDepth) {
  for (AllocaInst *Variable : Variables) {
    Type *Element =
        ArrayType::get(Type::getInt8Ty(F.getContext()),
                       alignTo(*Variable->getAllocationSize(F.getDataLayout()),
                               Variable->getAlign()));
    Variable->setAllocatedType(ArrayType::get(Element, MaxDepth));
    Variable->setOperand(
        0, ConstantInt::get(Variable->getOperand(0)->getType(), 1));
    for (Use *U : to_vector(make_pointer_range(Variable->uses()))) {
      auto *User = cast<Instruction>(U->getUser());
      IRBuilder<> Builder(
          isa<PHINode>(User)
              ? cast<PHINode>(User)->getIncomingBlock(*U)->getTerminator()
              : User);
      if (User->isLifetimeStartOrEnd())
        User->eraseFromParent();
      else if (User->getParent() != &F.getEntryBlock())
        U->set(atDepth(Builder, *Variable));
    }
  }
}

void FrameStack::makeLoop(std::uint64_t MaxDepth) {
  IRBuilder<> Builder(&F.getEntryBlock().front());
  Type *Int = Builder.getInt32Ty();
  Depth = Builder.CreateAlloca(Int);
  Type *Returned = F.getReturnType();
  AllocaInst *Result =
      Returned->isVoidTy() ? nullptr : Builder.CreateAlloca(Returned);
  IRBuilder<>(F.getEntryBlock().getTerminator())
      .CreateStore(Builder.getInt32(0), Depth);
  stackVariables(MaxDepth);
  auto ChangeDepth = [&](int By) {
    Builder.CreateStore(
        Builder.CreateAdd(Builder.CreateLoad(Int, Depth), Builder.getInt32(By)),
        Depth);
  };

  auto *Return = BasicBlock::Create(F.getContext(), "", &F);
  for (BasicBlock &Block : F)
    if (auto *Ret = dyn_cast_or_null<ReturnInst>(Block.getTerminator())) {
      if (Result)
        IRBuilder<>(Ret).CreateStore(Ret->getReturnValue(), Result);
      ReplaceInstWithInst(Ret, BranchInst::Create(Return));
    }
  auto *Leave = BasicBlock::Create(F.getContext(), "", &F);
  Builder.SetInsertPoint(Leave);
  Builder.CreateRet(Result ? Builder.CreateLoad(Returned, Result) : nullptr);
  Builder.SetInsertPoint(Return);
  Value *Site = Builder.CreateLoad(Int, atDepth(Builder, *ReturnSite));
  ChangeDepth(-1);
  SwitchInst *Resume = Builder.CreateSwitch(Site, Leave);
  IRBuilder<>(F.getEntryBlock().getTerminator())
      .CreateStore(Builder.getInt32(0), ReturnSite);

  for (auto [Number, Call] : enumerate(Calls)) {
    Builder.SetInsertPoint(Call);
    Value *IsFull = Builder.CreateICmpEQ(Builder.CreateLoad(Int, Depth),
                                         Builder.getInt32(MaxDepth - 1));
    IRBuilder<>(SplitBlockAndInsertIfThen(IsFull, Call->getIterator(), true))
        .CreateCall(stackOverflow(*F.getParent()));
    Builder.SetInsertPoint(Call);
    for (auto [Parameter, Variable] : Parameters)
      Builder.CreateStore(Call->getArgOperand(Parameter),
                          atDepth(Builder, *Variable, 1));
    Builder.CreateStore(Builder.getInt32(Number + 1),
                        atDepth(Builder, *ReturnSite, 1));
    ChangeDepth(1);
    BasicBlock *Before = Call->getParent();
    Resume->addCase(Builder.getInt32(Number + 1),
                    Before->splitBasicBlock(Call));
    Before->getTerminator()->setSuccessor(0, Start);
    if (Result)
      Call->replaceAllUsesWith(IRBuilder<>(Call).CreateLoad(Returned, Result));
    Call->eraseFromParent();
  }
}

bool kokkos_clang::removeRecursion(Function &F, Optimizer &Passes) {
  Passes.run("instcombine<no-verify-fixpoint>,tailcallelim,simplifycfg", F);
  const SmallVector<CallInst *> Calls = callsToItself(F);
  if (Calls.empty())
    return true;
  const bool HasPlainFrame =
      !F.isVarArg() &&
      none_of(F.args(), [](Argument &A) { return A.hasByValAttr(); }) &&
      all_of(instructions(F), [](const Instruction &I) {
        return !isa<AllocaInst>(I) || cast<AllocaInst>(I).isStaticAlloca();
      });
  if (!HasPlainFrame)
    return false;

  FrameStack Frames(F, Calls);
  Frames.moveToVariables();
  const std::uint64_t MaxDepth = StackBytes / Frames.frameBytes();
  if (MaxDepth < MinDepth)
    return false;
  Frames.makeLoop(MaxDepth);
  // What `tail` promises, that the callee sees no local variable, no longer
  // holds.
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Call->setTailCall(false);
  for (Argument &Parameter : F.args())
    Parameter.removeAttr(Attribute::NoAlias);
  Passes.tidy(F);
  return true;
}
