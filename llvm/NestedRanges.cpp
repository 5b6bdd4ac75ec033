// Stock Kokkos runs a vector range, and any range in a team of one, as a plain
// loop, so a correct program may carry state from one iteration to the next.
// That state is in memory that other threads can see, which is for Hazards.cpp,
// or in the thread's own variables, which is decided here.

#include "NestedRanges.h"

#include "DeviceCalls.h"
#include "Folds.h"
#include "Messages.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace kokkos_clang;

static bool isPrivate(const Value *Origin) {
  return isa_and_nonnull<AllocaInst, Argument>(Origin);
}

bool kokkos_clang::isShared(const MemoryUse &Use, const Origins &Pointers) {
  return any_of(Pointers.of(Use.Pointer), [](const Value *Origin) {
    return !Origin || !(isPrivate(Origin) || isa<Constant>(Origin) ||
                        deviceCallOf(*Origin) == DeviceCall::Slots);
  });
}

namespace {

/// Looks for state that one nested loop carries in a thread's own variables.
class CarriedState {
public:
  CarriedState(const NestedLoop &Range, const Loop &Iterations,
               const Origins &Pointers)
      : Range(Range), Iterations(Iterations), Pointers(Pointers),
        Inside(from_range, Range.Contents) {
    for (const User *U : Range.Begin->users())
      if (deviceCallOf(*U) == DeviceCall::Accumulator) {
        Accumulator = U->getOperand(1)->stripPointerCasts();
        IsSum = !cast<Constant>(U->getOperand(2))->isZeroValue();
      }
  }

  bool exists() const {
    return !hasSingleElement(Iterations.getHeader()->phis()) || leavesValue() ||
           writesOuterVariable() || leansOnAccumulator();
  }

private:
  using Values = SmallSetVector<const Value *, 16>;

  bool touchesAccumulator(const Value *Pointer) const {
    return Accumulator && Pointers.of(Pointer).contains(Accumulator);
  }

  /// Whether something that an iteration computes is used after the range.
  bool leavesValue() const {
    Values Computed;
    for (const Instruction *I : Range.Contents)
      if (isa<PHINode>(I) || Iterations.contains(I))
        Computed.insert(I);
    for (unsigned Next = 0; Next < Computed.size(); ++Next)
      for (const User *U : Computed[Next]->users()) {
        if (!Inside.contains(cast<Instruction>(U)))
          return true;
        Computed.insert(U);
      }
    return false;
  }

  bool writesOuterVariable() const {
    SmallPtrSet<const Value *, 8> Allowed{Accumulator};
    for (const Instruction *I : Range.Contents)
      if (const auto *Marker = dyn_cast<IntrinsicInst>(I))
        if (Marker->getIntrinsicID() == Intrinsic::lifetime_start &&
            Iterations.contains(I))
          Allowed.insert(Marker->getArgOperand(0));
    for (const Instruction *I : Range.Contents)
      for (const MemoryUse &Use : memoryUses(*I))
        for (const Value *Origin : Pointers.of(Use.Pointer))
          if (Use.Kind != Access::Read && isPrivate(Origin) &&
              !Allowed.contains(Origin))
            return true;
    return false;
  }

  /// Whether \p V is the accumulator with something added, whatever path is
  /// taken.
  bool addsToAccumulator(const Value *V, Values &Visited) const {
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return touchesAccumulator(Load->getPointerOperand());
    const auto *I = dyn_cast<Instruction>(V);
    if (!I || !Inside.contains(I))
      return false;
    auto Adds = [&](const Use &U) {
      return addsToAccumulator(U.get(), Visited);
    };
    if (isa<PHINode, SelectInst>(I))
      return !Visited.insert(I) ||
             all_of(drop_begin(I->operands(), isa<SelectInst>(I)), Adds);
    return any_of(I->operands(),
                  [&](const Use &U) { return isAddend(U) && Adds(U); });
  }

  /// Whether the accumulator's running value matters other than to itself.
  bool leansOnAccumulator() const {
    Values Running;
    bool WritesShared = false;
    for (const Instruction *I : Range.Contents)
      for (const MemoryUse &Use : memoryUses(*I)) {
        WritesShared |= Use.Kind != Access::Read && isShared(Use, Pointers);
        if (!touchesAccumulator(Use.Pointer))
          continue;
        Values Visited;
        if (Use.Kind == Access::Read &&
            (!isa<LoadInst>(I) || startsRecurrence(*cast<LoadInst>(I))))
          return true;
        if (Use.Kind == Access::Read)
          Running.insert(I);
        else if (IsSum && !(isa<StoreInst>(I) &&
                            addsToAccumulator(I->getOperand(0), Visited)))
          return true;
      }
    for (unsigned Next = 0; Next < Running.size(); ++Next)
      for (const User *U : Running[Next]->users()) {
        const auto *I = cast<Instruction>(U);
        if (isa<CmpInst>(I) && IsSum)
          return true;
        if (I->isTerminator()
                ? WritesShared
                : any_of(memoryUses(*I), [&](const MemoryUse &Use) {
                    return !touchesAccumulator(Use.Pointer);
                  }))
          return true;
        Running.insert(I);
      }
    return false;
  }

  const NestedLoop &Range;
  const Loop &Iterations;
  const Origins &Pointers;
  SmallPtrSet<const Instruction *, 32> Inside;
  const Value *Accumulator = nullptr;
  bool IsSum = false;
};

} // namespace

void NestedLoops::add(CallInst &Begin) {
  NestedLoop &Range = All.emplace_back();
  Range.Begin = &Begin;
  unsigned Indices = 0;
  for (User *U : Begin.users()) {
    const DeviceCall Kind = deviceCallOf(*U);
    AreWellFormed &=
        Kind != DeviceCall::None && !(Kind == DeviceCall::End && Range.End);
    if (Kind == DeviceCall::End)
      Range.End = cast<CallInst>(U);
    else if (Kind == DeviceCall::Index)
      Range.Index = ++Indices == 1 ? cast<CallInst>(U) : nullptr;
  }
}

/// One lane makes a shared store for all, but each needs its own private one.
static bool hasAmbiguousStore(const Function &F, const Origins &Pointers) {
  for (const Instruction &I : instructions(F))
    for (const MemoryUse &Use : memoryUses(I))
      if (Use.Kind != Access::Read && isShared(Use, Pointers) &&
          any_of(Pointers.of(Use.Pointer), isPrivate))
        return true;
  return false;
}

NestedLoops::NestedLoops(Function &F, const Origins &Pointers,
                         FunctionAnalysisManager &Analyses) {
  const auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  // A block starts inside whatever its dominator ends inside.
  DenseMap<const BasicBlock *, NestedLoop *> AtEnd;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    const DomTreeNode *Above = Dominators.getNode(Block)->getIDom();
    NestedLoop *Current = Above ? AtEnd[Above->getBlock()] : nullptr;
    for (Instruction &I : *Block) {
      const DeviceCall Kind = deviceCallOf(I);
      if (Kind == DeviceCall::End) {
        AreWellFormed &= Current && Current->End == &I;
        Current = Current ? Current->Parent : nullptr;
      }
      Innermost[&I] = Current;
      for (NestedLoop *Range = Current; Range; Range = Range->Parent)
        Range->Contents.push_back(&I);
      if (Kind == DeviceCall::Begin) {
        add(cast<CallInst>(I));
        All.back().Parent = std::exchange(Current, &All.back());
      }
    }
    AtEnd[Block] = Current;
  }
  if (!AreWellFormed || All.empty() || hasAmbiguousStore(F, Pointers))
    return;

  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  unsigned Numbered = 0;
  for (NestedLoop &Range : All) {
    SmallVector<NestedLoop *, 2> Around;
    for (NestedLoop *Outer = Range.Parent; Outer; Outer = Outer->Parent)
      if (Outer->Number)
        Around.push_back(Outer);
    const Loop *Iterations =
        Range.Index ? Loops.getLoopFor(Range.Index->getParent()) : nullptr;
    // Lanes are split two ways at most, and a launch has a bit for each range.
    if (!Iterations || Iterations->contains(Range.Begin) || Around.size() > 1 ||
        Numbered == 64 ||
        any_of(Range.Contents,
               [](const Instruction *I) { return prints(*I); }) ||
        CarriedState(Range, *Iterations, Pointers).exists())
      continue;
    Range.Number = Numbered++;
    for (NestedLoop *Outer : Around)
      Outer->HasNumberedChild = true;
  }
}
