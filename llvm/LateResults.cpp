// Kokkos waits for a scalar result before it returns. Where we see every use of
// the variable, the wait can move there:
//
//   kokkosClangOfferResult(&sum);
//   Kokkos::parallel_reduce(n, body, sum);
//   ticket = kokkosClangCloseOffer();    // null if sum has been set after all
//   ...                                  // more launches, or the host's work
//   if (ticket) kokkosClangAwaitResult(exchange(ticket, null), &sum);
//   use(sum);
//
// This runs before inlining, while the pattern is still one call.

#include "LateResults.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace kokkos_clang;

static StringRef calleeOf(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && Call->getCalledFunction()
             ? Call->getCalledFunction()->getName()
             : "";
}

static bool makesOrDestroys(const Value &V) {
  ItaniumPartialDemangler Name;
  return !Name.partialDemangle(calleeOf(V).str().c_str()) &&
         Name.isCtorOrDtor();
}

static bool isResultOfPattern(const Use &U) {
  const StringRef Callee = calleeOf(*U.getUser());
  return (Callee.starts_with("_ZN6Kokkos15parallel_reduceI") ||
          Callee.starts_with("_ZN6Kokkos13parallel_scanI")) &&
         &U + 1 == cast<CallBase>(U.getUser())->arg_end();
}

static bool isOfKokkosObject(const Use &U, unsigned Operand) {
  return U.getOperandNo() == Operand &&
         calleeOf(*U.getUser()).starts_with("_ZN6Kokkos") &&
         makesOrDestroys(*U.getUser());
}

namespace {

/// All that is done with one local variable.
struct Local {
  SmallSetVector<Instruction *, 8> Users;
  /// The patterns that set it, which are users too.
  SmallSetVector<CallBase *, 2> Patterns;

  /// Each returns false if the address may be kept somewhere.
  bool follow(Value &Address);
  bool followReducer(Value &Reducer);
  bool isUsedAtOnceAfter(const CallBase &Pattern) const;
};

} // namespace

/// A temporary such as Kokkos::Max<double>(local).
bool Local::followReducer(Value &Reducer) {
  if (!isa<AllocaInst>(Reducer))
    return false;
  for (const Use &U : Reducer.uses()) {
    if (isResultOfPattern(U))
      Patterns.insert(cast<CallBase>(U.getUser()));
    else if (!isa<LifetimeIntrinsic>(U.getUser()) && !isOfKokkosObject(U, 0))
      return false;
  }
  return true;
}

bool Local::follow(Value &Address) {
  return all_of(Address.uses(), [&](const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I))
      return follow(*I);
    Users.insert(I);
    if (isResultOfPattern(U)) {
      Patterns.insert(cast<CallBase>(I));
      return true;
    }
    if (isOfKokkosObject(U, 1))
      return followReducer(*I->getOperand(0));
    return isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(I) ||
           (isa<StoreInst>(I) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// Then there is nothing to gain, and the plain wait is a little quicker.
bool Local::isUsedAtOnceAfter(const CallBase &Pattern) const {
  constexpr int MaxSteps = 64;
  const Instruction *I = &Pattern;
  for (int Step = 0; Step < MaxSteps; ++Step) {
    if (isa<InvokeInst>(I) || (isa<BranchInst>(I) && I->getNumOperands() == 1))
      I = &I->getSuccessor(0)->front();
    else
      I = I->getNextNode();
    if (!I)
      return false;
    if (Users.contains(const_cast<Instruction *>(I)))
      return true;
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !makesOrDestroys(*I))
      return false;
  }
  return false;
}

static Value *callRuntime(IRBuilder<> &Builder, StringRef Name, Type *Result,
                          ArrayRef<Value *> Arguments = {}) {
  const SmallVector<Type *> Types(Arguments.size(), Builder.getPtrTy());
  CallInst *Call = Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, FunctionType::get(Result, Types, false)),
      Arguments);
  Call->setDoesNotThrow();
  return Call;
}

static void offerAround(CallBase &Pattern, Value *Variable, Value *Ticket) {
  IRBuilder<> Builder(&Pattern);
  callRuntime(Builder, "kokkosClangOfferResult", Builder.getVoidTy(), Variable);
  auto CloseAt = [&](BasicBlock::iterator Where) {
    Builder.SetInsertPoint(Where);
    Builder.CreateStore(
        callRuntime(Builder, "kokkosClangCloseOffer", Builder.getPtrTy()),
        Ticket);
  };
  if (!isa<InvokeInst>(Pattern))
    return CloseAt(std::next(Pattern.getIterator()));
  for (BasicBlock *Next : to_vector(successors(&Pattern)))
    CloseAt(SplitBlockPredecessors(Next, Pattern.getParent(), ".offered")
                ->getFirstInsertionPt());
}

static void awaitBefore(Instruction &User, Value *Variable, Value *Ticket) {
  IRBuilder<> Builder(&User);
  Value *Held = Builder.CreateLoad(Builder.getPtrTy(), Ticket);
  Builder.CreateStore(Constant::getNullValue(Held->getType()), Ticket);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNull(Held), User.getIterator(), false));
  callRuntime(Builder, "kokkosClangAwaitResult", Builder.getVoidTy(),
              {Held, Variable});
}

/// Before each use; but outside the host's own loops, which should vectorise.
static SmallSetVector<Instruction *, 8> placesToAwait(Function &F,
                                                      const Local &Uses) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  SmallSetVector<Instruction *, 8> Places;
  for (Instruction *Place : Uses.Users) {
    for (const Loop *L = Loops.getLoopFor(Place->getParent());
         L && L->getLoopPreheader() &&
         none_of(Uses.Patterns, [&](CallBase *P) { return L->contains(P); });
         L = L->getParentLoop())
      Place = L->getLoopPreheader()->getTerminator();
    Places.insert(Place);
  }
  Places.insert_range(Uses.Patterns);
  // Not every variable has a marked end.
  for (BasicBlock &Block : F)
    if (isa<ReturnInst, ResumeInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall())
      Places.insert(Block.getTerminator());
  return Places;
}

static void awaitLate(AllocaInst &Variable) {
  Local Uses;
  if (!Uses.follow(Variable))
    return;
  // An offer must be closed on every way out of the call.
  const auto Late =
      to_vector(make_filter_range(Uses.Patterns, [&](CallBase *P) {
        return (isa<InvokeInst>(P) || P->doesNotThrow()) &&
               !Uses.isUsedAtOnceAfter(*P);
      }));
  if (Late.empty())
    return;
  IRBuilder<> Builder(&Variable.getFunction()->getEntryBlock().front());
  Value *Ticket = Builder.CreateAlloca(Builder.getPtrTy());
  Builder.SetInsertPointPastAllocas(Variable.getFunction());
  Builder.CreateStore(Constant::getNullValue(Builder.getPtrTy()), Ticket);
  for (Instruction *Place : placesToAwait(*Variable.getFunction(), Uses))
    awaitBefore(*Place, &Variable, Ticket);
  for (CallBase *Pattern : Late)
    offerAround(*Pattern, &Variable, Ticket);
}

void kokkos_clang::awaitResultsLate(Module &Host) {
  SmallSetVector<Function *, 16> Callers;
  for (Function &F : Host)
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->arg_size() && isResultOfPattern(*(Call->arg_end() - 1)))
        Callers.insert(Call->getFunction());
  for (Function *F : Callers) {
    // Unoptimised, a debugger should show the result straight away.
    if (F->hasOptNone() || F->callsFunctionThatReturnsTwice() ||
        F->isPresplitCoroutine())
      continue;
    // A variable-length array is gone before the function's last wait.
    SmallVector<AllocaInst *> Variables;
    for (Instruction &I : F->getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I);
          Variable && Variable->isStaticAlloca())
        Variables.push_back(Variable);
    for (AllocaInst *Variable : Variables)
      awaitLate(*Variable);
  }
}
