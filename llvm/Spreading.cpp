// The program sees a member as one thread; the device gives it several lanes,
// to share out its nested ranges. All lanes run the code between those ranges,
// so that each has every variable, but what others can see must happen once:
//
//   sums(row) += x;     becomes     old = sums(row);
//                                   sync;  if (first lane) sums(row) = old + x;
//                                   sync;
//
// A range that spreads splits the lanes into parts, and the same holds within a
// part. Whether it does is decided at launch; if not, the first part runs all
// of it.

#include "Spreading.h"

#include "DeviceCalls.h"
#include "Messages.h"
#include "common/Grid.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {

class Spreader {
public:
  Spreader(KernelIR &Kernel, Function &F, const NestedLoops &Ranges,
           const Origins &Pointers)
      : Kernel(Kernel), F(F), Ranges(Ranges), Pointers(Pointers),
        AtEntry(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void run();

private:
  Value *layoutField(size_t Offset, Type *T);
  void resolveWidths(const NestedLoop &Range);
  void planBlock(BasicBlock &Block);
  bool changesShared(const Instruction &I) const;
  bool mayDifferBetweenLanes(const Instruction &I) const;
  void runOnce(Instruction &I, Value *Bits);
  void removeMarkers();

  /// The logarithm of the lanes that run \p I together.
  Value *bitsAt(const Instruction &I) const {
    return Inside.lookup(Ranges.around(I));
  }

  KernelIR &Kernel;
  Function &F;
  const NestedLoops &Ranges;
  const Origins &Pointers;
  IRBuilder<> AtEntry;
  /// By range; null stands for the member itself.
  DenseMap<const NestedLoop *, Value *> Inside;
  Origins::Set Written;
  SmallVector<std::pair<Instruction *, Value *>> SyncsBefore;
  SmallVector<std::pair<Instruction *, Value *>> RunOnce;
  SmallVector<std::pair<Instruction *, Value *>> Resolved;
};

} // namespace

static Value *groupOf(IRBuilder<> &Builder, Value *Bits) {
  return Builder.CreateShl(Builder.getInt32(1), Bits);
}

static Value *placeIn(KernelIR &Kernel, IRBuilder<> &Builder, Value *Bits) {
  return callLibrary(Kernel, Builder, "kokkosPlace", Builder.getInt32Ty(),
                     groupOf(Builder, Bits));
}

Value *Spreader::layoutField(size_t Offset, Type *T) {
  return AtEntry.CreateLoad(
      T, AtEntry.CreateConstGEP1_64(AtEntry.getInt8Ty(),
                                    contextOf(Kernel, AtEntry),
                                    offsetof(Context, Team) + Offset));
}

void Spreader::resolveWidths(const NestedLoop &Range) {
  Value *Outer = Inside[Range.Parent];
  Value *Inner = Outer;
  Value *Part = Outer;
  Value *TakesPart = AtEntry.getTrue();
  if (Range.Number) {
    Inner = !Range.HasNumberedChild
                ? AtEntry.getInt32(0)
                : layoutField(offsetof(TeamLayout, InnerBits),
                              AtEntry.getInt32Ty());
    Value *Spreads = AtEntry.CreateIsNotNull(AtEntry.CreateAnd(
        layoutField(offsetof(TeamLayout, Spreads), AtEntry.getInt64Ty()),
        std::uint64_t{1} << *Range.Number));
    Part = AtEntry.CreateSelect(Spreads, Inner, Outer);
    TakesPart =
        AtEntry.CreateOr(Spreads, AtEntry.CreateIsNull(AtEntry.CreateLShr(
                                      placeIn(Kernel, AtEntry, Outer), Inner)));
  }
  Inside[&Range] = Inner;
  for (User *U : Range.Begin->users()) {
    const DeviceCall Kind = deviceCallOf(*U);
    Resolved.emplace_back(cast<Instruction>(U),
                          Kind == DeviceCall::OuterBits   ? Outer
                          : Kind == DeviceCall::PartBits  ? Part
                          : Kind == DeviceCall::TakesPart ? TakesPart
                                                          : nullptr);
  }
  Resolved.emplace_back(Range.Begin, nullptr);

  if (!Range.Number || none_of(Range.Contents, [&](const Instruction *I) {
        return changesShared(*I);
      }))
    return;
  SyncsBefore.emplace_back(Range.Begin, Outer);
  if (Range.End)
    SyncsBefore.emplace_back(Range.End, Outer);
}

bool Spreader::changesShared(const Instruction &I) const {
  return prints(I) ||
         is_contained({DeviceCall::TryLock, DeviceCall::Unlock},
                      deviceCallOf(I)) ||
         any_of(memoryUses(I), [&](const MemoryUse &Use) {
           return Use.Kind != Access::Read && isShared(Use, Pointers);
         });
}

static bool steersControl(const Instruction &I) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&I);
  for (unsigned Next = 0; Next < Derived.size(); ++Next)
    for (const User *U : Derived[Next]->users()) {
      if (isa<BranchInst, SwitchInst>(U))
        return true;
      Derived.insert(U);
    }
  return false;
}

/// Lanes that read a flag while another team sets it would go separate ways.
bool Spreader::mayDifferBetweenLanes(const Instruction &I) const {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return deviceCallOf(I) == DeviceCall::Thread;
  if (!isShared(memoryUses(I).front(), Pointers))
    return false;
  return !Load->isSimple() || (any_of(Pointers.of(Load->getPointerOperand()),
                                      [&](const Value *Origin) {
                                        return Written.contains(Origin);
                                      }) &&
                               steersControl(I));
}

/// Syncs only between a read by all and a write by the first lane, or the
/// reverse.
void Spreader::planBlock(BasicBlock &Block) {
  bool HasRead = true;
  Value *WrittenWith = nullptr;
  for (Instruction &I : Block) {
    Value *Bits = bitsAt(I);
    const bool IsAlone = isa<Constant>(Bits);
    const bool IsOnce =
        !IsAlone && (changesShared(I) || mayDifferBetweenLanes(I));
    const bool Reads =
        !IsOnce &&
        (I.isTerminator() || isa<FenceInst>(I) ||
         (deviceCallOf(I) != DeviceCall::None && I.mayReadFromMemory()) ||
         any_of(memoryUses(I),
                [&](const MemoryUse &Use) { return isShared(Use, Pointers); }));
    if (Reads && WrittenWith)
      SyncsBefore.emplace_back(&I, std::exchange(WrittenWith, nullptr));
    HasRead |= Reads;
    if (!IsOnce)
      continue;
    RunOnce.emplace_back(&I, Bits);
    if (!changesShared(I))
      continue;
    if (std::exchange(HasRead, false))
      SyncsBefore.emplace_back(&I, Bits);
    WrittenWith = Bits;
  }
}

void Spreader::runOnce(Instruction &I, Value *Bits) {
  IRBuilder<> Builder(&I);
  Instruction *After = I.getNextNode();
  Instruction *IfFirst = SplitBlockAndInsertIfThen(
      Builder.CreateIsNull(placeIn(Kernel, Builder, Bits)), I.getIterator(),
      false);
  I.moveBefore(IfFirst->getIterator());
  if (I.use_empty())
    return;

  const unsigned Words =
      divideCeil(F.getDataLayout().getTypeAllocSize(I.getType()), 4);
  AllocaInst *Passed =
      IRBuilder<>(&F.getEntryBlock().front())
          .CreateAlloca(ArrayType::get(Builder.getInt32Ty(), Words));
  Passed->setAlignment(Align(16));
  Builder.SetInsertPoint(After);
  callLibrary(Kernel, Builder, "kokkosShare", Builder.getVoidTy(),
              {groupOf(Builder, Bits), Passed, Builder.getInt32(Words)});
  I.replaceAllUsesWith(Builder.CreateLoad(I.getType(), Passed));
  IRBuilder<>(IfFirst).CreateStore(&I, Passed);
}

void Spreader::removeMarkers() {
  for (auto [Marker, Replacement] : Resolved) {
    if (deviceCallOf(*Marker) == DeviceCall::Index)
      Replacement = Marker->getOperand(1);
    if (Replacement)
      Marker->replaceAllUsesWith(Replacement);
    Marker->eraseFromParent();
  }
}

void Spreader::run() {
  Value *Lanes = Inside[nullptr] =
      Kernel.Ranges.empty()
          ? AtEntry.getInt32(0)
          : layoutField(offsetof(TeamLayout, LaneBits), AtEntry.getInt32Ty());
  for (Instruction &I : instructions(F)) {
    if (deviceCallOf(I) == DeviceCall::LaneBits)
      Resolved.emplace_back(&I, Lanes);
    for (const MemoryUse &Use : memoryUses(I))
      for (const Value *Origin : Pointers.of(Use.Pointer))
        if (Use.Kind != Access::Read &&
            !(Origin && deviceCallOf(*Origin) == DeviceCall::Scratch))
          Written.insert(Origin);
  }
  for (const NestedLoop &Range : Ranges.All)
    resolveWidths(Range);
  for (BasicBlock &Block : F)
    planBlock(Block);

  for (auto [I, Bits] : SyncsBefore) {
    IRBuilder<> Builder(I);
    callLibrary(Kernel, Builder, "kokkosSync", Builder.getVoidTy(),
                groupOf(Builder, Bits));
  }
  for (auto [I, Bits] : RunOnce)
    runOnce(*I, Bits);
  removeMarkers();
  F.setConvergent();
}

void kokkos_clang::spreadOverLanes(KernelIR &Kernel, Function &F,
                                   const NestedLoops &Ranges,
                                   const Origins &Pointers) {
  Spreader(Kernel, F, Ranges, Pointers).run();
}
