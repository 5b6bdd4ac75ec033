// In
//
//   parallel_for(TeamThreadRange(team, n), [&](int j) { a(first + j) += b(j);
//   });
//
// `first` may have been read from memory, so nothing is known of where the
// accesses lie. But it is the same for every j, and cancels when two accesses
// are compared. So each offset is split into a multiple of the index, a part
// that does not change within the range, and the rest. What is left after
// cancelling is evaluated at launch, when the strides are known, and whether a
// and b are the same View.

#include "Hazards.h"

#include "DeviceCalls.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

#include <set>

using namespace llvm;
using namespace kokkos_clang;
using std::uint32_t;

namespace {

/// An offset as Stride * index + Fixed + Rest + a multiple of each inner
/// counter.
struct Linear {
  const SCEV *Stride;
  const SCEV *Fixed;
  const SCEV *Rest;
  /// Strides and lengths.
  SmallVector<std::pair<const SCEV *, const SCEV *>, 2> Inner;
};

struct RangeAccess {
  Access::Kind Kind;
  Origins::Set From;
  /// Null unless it is the same in every iteration.
  const Value *Base;
  Linear Offset;
  uint32_t Bytes;
};

class HazardFinder {
public:
  HazardFinder(const NestedLoop &Range, ScalarEvolution &Evolution,
               ExpressionBuilder &Expressions)
      : Range(Range), SE(Evolution), Expressions(Expressions),
        Wide(Type::getInt64Ty(Evolution.getContext())), Zero(SE.getZero(Wide)),
        Inside(from_range, Range.Contents) {}

  RangeAccess describe(const MemoryUse &Use, const Origins &Pointers);
  /// Unknown nodes if the two cannot be compared.
  Hazard compare(const RangeAccess &A, const RangeAccess &B);

private:
  bool varies(const SCEV *S) const;
  Linear split(const SCEV *S);
  Linear splitProduct(const SCEVMulExpr &Product);
  Linear counted(const SCEV *Start, const SCEV *Stride, const SCEV *Length);
  const SCEV *widen(const SCEV *S) { return SE.getNoopOrSignExtend(S, Wide); }

  const NestedLoop &Range;
  ScalarEvolution &SE;
  ExpressionBuilder &Expressions;
  Type *Wide;
  const SCEV *Zero;
  SmallPtrSet<const Value *, 32> Inside;
};

} // namespace

bool HazardFinder::varies(const SCEV *S) const {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Part))
      return Inside.contains(
          Recurrence->getLoop()->getHeader()->getTerminator());
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    if (!Leaf || !Inside.contains(Leaf->getValue()))
      return false;
    return !argumentOffset(*Leaf->getValue());
  });
}

Linear HazardFinder::counted(const SCEV *Start, const SCEV *Stride,
                             const SCEV *Length) {
  Linear Result = split(Start);
  Result.Inner.emplace_back(Stride, Length);
  return Result;
}

Linear HazardFinder::splitProduct(const SCEVMulExpr &Product) {
  const SCEV *Factor = SE.getOne(Wide);
  SmallVector<const SCEV *, 1> Varying;
  for (const SCEV *Operand : Product.operands())
    if (varies(Operand))
      Varying.push_back(Operand);
    else
      Factor = SE.getMulExpr(Factor, split(Operand).Fixed);
  if (Varying.empty())
    return {Zero, Factor, Zero, {}};
  if (Varying.size() > 1)
    return {Zero, Zero, widen(&Product), {}};
  Linear Result = split(Varying.front());
  for (const SCEV **Part : {&Result.Stride, &Result.Fixed, &Result.Rest})
    *Part = SE.getMulExpr(*Part, Factor);
  for (auto &[Stride, Length] : Result.Inner)
    Stride = SE.getMulExpr(Stride, Factor);
  return Result;
}

/// Index arithmetic of 32 bits or more is taken not to wrap: for two iterations
/// to meet that way, one range would have to span four billion elements.
Linear HazardFinder::split(const SCEV *S) {
  auto IsWide = [&](const SCEV *Part) {
    return Part->getType()->isIntegerTy(32) || Part->getType()->isIntegerTy(64);
  };
  if (const auto *Cast = dyn_cast<SCEVIntegralCastExpr>(S))
    if (IsWide(S) && IsWide(Cast->getOperand()))
      return split(Cast->getOperand());
  if (const auto *Product = dyn_cast<SCEVMulExpr>(S))
    return splitProduct(*Product);
  if (isa<SCEVAddExpr>(S)) {
    Linear Sum{Zero, Zero, Zero, {}};
    for (const SCEV *Operand : S->operands()) {
      const Linear Term = split(Operand);
      Sum.Stride = SE.getAddExpr(Sum.Stride, Term.Stride);
      Sum.Fixed = SE.getAddExpr(Sum.Fixed, Term.Fixed);
      Sum.Rest = SE.getAddExpr(Sum.Rest, Term.Rest);
      append_range(Sum.Inner, Term.Inner);
    }
    return Sum;
  }
  if (!varies(S))
    return {Zero, widen(S), Zero, {}};

  if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S)) {
    const SCEV *Last =
        SE.getSymbolicMaxBackedgeTakenCount(Recurrence->getLoop());
    if (Recurrence->isAffine() && !varies(Recurrence->getOperand(1)) &&
        !isa<SCEVCouldNotCompute>(Last))
      return counted(
          Recurrence->getStart(), split(Recurrence->getOperand(1)).Fixed,
          SE.getAddExpr(SE.getNoopOrZeroExtend(Last, Wide), SE.getOne(Wide)));
  } else if (const auto *Leaf = dyn_cast<SCEVUnknown>(S)) {
    if (Leaf->getValue() == Range.Index)
      return {SE.getOne(Wide), Zero, Zero, {}};
    if (deviceCallOf(*Leaf->getValue()) == DeviceCall::Index) {
      const auto *Inner =
          cast<User>(cast<User>(Leaf->getValue())->getOperand(0));
      const SCEV *Begin = SE.getSCEV(Inner->getOperand(1));
      return counted(Begin, SE.getOne(Wide),
                     SE.getMinusSCEV(SE.getSCEV(Inner->getOperand(2)), Begin));
    }
  }
  return {Zero, Zero, widen(S), {}};
}

RangeAccess HazardFinder::describe(const MemoryUse &Use,
                                   const Origins &Pointers) {
  const SCEV *Address = SE.getSCEV(Use.Pointer);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Address));
  return {Use.Kind, Pointers.of(Use.Pointer),
          Base && !varies(Base) ? Base->getValue() : nullptr,
          split(SE.removePointerBase(Address)),
          Use.Bytes ? Expressions.build(Use.Bytes)
                    : ExpressionBuilder::UnknownNode};
}

Hazard HazardFinder::compare(const RangeAccess &A, const RangeAccess &B) {
  Hazard Pair;
  Pair.TheRange = *Range.Number;
  // The same loop in two accesses is one dimension; in one access, two are two.
  auto Inner = A.Offset.Inner;
  auto Unmatched = A.Offset.Inner;
  for (const auto &Loop : B.Offset.Inner)
    if (auto *Same = find(Unmatched, Loop); Same != Unmatched.end())
      Unmatched.erase(Same);
    else
      Inner.push_back(Loop);
  if (!A.Base || !B.Base || Inner.size() > Hazard::MaxInnerLoops)
    return Pair;

  for (auto [Which, Each] : enumerate(std::array{&A, &B})) {
    Pair.Strides[Which] = Expressions.build(Each->Offset.Stride);
    Pair.Offsets[Which] = Expressions.build(
        SE.getAddExpr(SE.getMinusSCEV(Each->Offset.Fixed, A.Offset.Fixed),
                      Each->Offset.Rest));
    Pair.Bytes[Which] = Each->Bytes;
  }
  for (auto [Stride, Length] : Inner) {
    Pair.InnerStrides[Pair.InnerLoops] = Expressions.build(Stride);
    Pair.InnerLengths[Pair.InnerLoops++] = Expressions.build(Length);
  }
  return Pair;
}

static bool isScratch(const Value *V) {
  return V && deviceCallOf(*V) == DeviceCall::Scratch;
}

/// Whether two pointers are always to different scratch Views, even as they are
/// swapped round a loop. A right program keeps each access inside its View.
static bool
areOtherScratch(const Value *A, const Value *B,
                std::set<std::pair<const Value *, const Value *>> &Assumed) {
  if (A == B)
    return false;
  if (isScratch(A) && isScratch(B))
    return cast<User>(A)->getOperand(0) != cast<User>(B)->getOperand(0) ||
           cast<User>(A)->getOperand(1) != cast<User>(B)->getOperand(1);
  const auto *PhiA = dyn_cast_or_null<PHINode>(A);
  const auto *PhiB = dyn_cast_or_null<PHINode>(B);
  if (!PhiA || !PhiB || PhiA->getParent() != PhiB->getParent())
    return false;
  return !Assumed.insert(std::minmax(A, B)).second ||
         all_of(PhiA->blocks(), [&](const BasicBlock *From) {
           return areOtherScratch(PhiA->getIncomingValueForBlock(From),
                                  PhiB->getIncomingValueForBlock(From),
                                  Assumed);
         });
}

static void
addHazards(const RangeAccess &Write, const RangeAccess &Other,
           HazardFinder &Finder, std::set<Hazard> &Hazards,
           function_ref<std::optional<uint32_t>(const Value *)> RootOf) {
  if (Write.Base && Write.Base == Other.Base) {
    Hazards.insert(Finder.compare(Write, Other));
    return;
  }
  std::set<std::pair<const Value *, const Value *>> Assumed;
  if (areOtherScratch(Write.Base, Other.Base, Assumed))
    return;
  for (const Value *A : Write.From)
    for (const Value *B : Other.From) {
      const std::optional<uint32_t> RootA = RootOf(A);
      const std::optional<uint32_t> RootB = RootOf(B);
      const bool AreRoots = RootA && RootB;
      if (!AreRoots &&
          !(isScratch(A) && isScratch(B) && !areOtherScratch(A, B, Assumed)))
        continue;
      Hazard Pair = Finder.compare(Write, Other);
      // Offsets from a pointer that was chosen or moved say nothing of the
      // root's.
      if (!AreRoots || Write.Base != A || Other.Base != B)
        Pair = {.TheRange = Pair.TheRange};
      if (AreRoots) {
        Pair.Roots[0] = *RootA;
        Pair.Roots[1] = *RootB;
      }
      Hazards.insert(Pair);
    }
}

void kokkos_clang::summarizeRanges(
    KernelIR &Kernel, const NestedLoops &Ranges, const Origins &Pointers,
    ScalarEvolution &Evolution, ExpressionBuilder &Expressions,
    function_ref<std::optional<uint32_t>(const Value *)> RootOf) {
  for (const NestedLoop &Range : Ranges.All) {
    if (!Range.Number)
      continue;
    const NestedLoop *Outer = Range.Parent;
    while (Outer && !Outer->Number)
      Outer = Outer->Parent;
    const CallInst &Begin = *Range.Begin;
    Kernel.Ranges.push_back(
        {Expressions.build(
             Evolution.getMinusSCEV(Evolution.getSCEV(Begin.getOperand(2)),
                                    Evolution.getSCEV(Begin.getOperand(1)))),
         !cast<Constant>(Begin.getOperand(0))->isZeroValue(),
         Outer ? *Outer->Number + 1 : 0});

    HazardFinder Finder(Range, Evolution, Expressions);
    std::vector<RangeAccess> Accesses;
    for (const Instruction *I : Range.Contents)
      for (const MemoryUse &Use : memoryUses(*I))
        if (isShared(Use, Pointers))
          Accesses.push_back(Finder.describe(Use, Pointers));

    std::set<Hazard> Hazards;
    constexpr size_t MaxPairs = 20'000;
    size_t Pairs = 0;
    for (const RangeAccess &Write : Accesses)
      for (const RangeAccess &Other : Accesses)
        if (Write.Kind != Access::Read &&
            !(Write.Kind == Access::Atomic && Other.Kind == Access::Atomic) &&
            ++Pairs <= MaxPairs)
          addHazards(Write, Other, Finder, Hazards, RootOf);
    if (Pairs > MaxPairs)
      Hazards = {{.TheRange = *Range.Number}};
    append_range(Kernel.Hazards, Hazards);
  }
}
