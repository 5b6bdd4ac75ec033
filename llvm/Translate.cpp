#include "Translate.h"

#include "DeviceCalls.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace kokkos_clang;

/// Another of the kernel's functions may be why an argument keeps its host
/// value.
static bool keepsHostValue(const KernelIR &Kernel, const Value *Origin) {
  if (!Origins::isRoot(Origin))
    return false;
  const std::optional<std::uint32_t> Offset = argumentOffset(*Origin);
  return !Offset || any_of(Kernel.Roots, [&](const Root &Each) {
    return Each.TheKind == Root::Argument && Each.Offset == *Offset &&
           Each.KeepsHostValue;
  });
}

Translator::Translator(KernelIR &Kernel, Function &F, const Origins &Pointers)
    : Kernel(Kernel), F(F) {
  for (Instruction &I : instructions(F)) {
    if (I.getType()->isPointerTy() && argumentOffset(I) &&
        !keepsHostValue(Kernel, &I))
      I.setMetadata(DeviceAddressMark, MDNode::get(F.getContext(), {}));

    SmallVector<Value *, 2> Addresses = map_to_vector(
        memoryUses(I), [](const MemoryUse &Use) { return Use.Pointer; });
    // A lock is chosen by address, and every kernel must choose alike.
    if (is_contained({DeviceCall::TryLock, DeviceCall::Unlock},
                     deviceCallOf(I)))
      Addresses.push_back(I.getOperand(0));
    // The pointer that a store or an atomic writes is data, and comes before or
    // after.
    for (Use &U : I.operands()) {
      const bool IsData = isa<StoreInst>(I)
                              ? U.getOperandNo() == 0
                              : I.isAtomic() && U.getOperandNo() != 0;
      if (IsData || !is_contained(Addresses, U.get()))
        continue;
      const Origins::Set From = Pointers.of(U);
      if (any_of(From, [&](const Value *Origin) {
            return keepsHostValue(Kernel, Origin);
          }))
        Followed.emplace_back(
            &U, From.size() == 1 ? const_cast<Value *>(From.front()) : nullptr);
    }
  }
}

void Translator::apply() {
  if (Followed.empty())
    return;
  Kernel.Traits.Translates = true;
  const DominatorTree Dominators(F);
  CycleInfo Cycles;
  Cycles.compute(F);
  // A pointer may be left from an earlier run of a load that is in a loop.
  auto HasOneValue = [&](Value *Root) {
    return argumentOffset(*Root) ||
           !Cycles.getCycle(cast<Instruction>(Root)->getParent());
  };
  DenseMap<Value *, Value *> Shifts;
  for (auto &[Operand, OnlyRoot] : Followed) {
    // One lookup serves all that is reached from a pointer.
    auto *Base =
        cast<Instruction>(OnlyRoot && HasOneValue(OnlyRoot) &&
                                  Dominators.dominates(OnlyRoot, *Operand)
                              ? &*OnlyRoot
                              : getUnderlyingObject(*Operand, 0));
    Value *&Shift = Shifts[Base];
    if (!Shift) {
      IRBuilder<> Builder(&**Base->getInsertionPointAfterDef());
      Shift = callLibrary(Kernel, Builder, "kokkosShift", Builder.getInt64Ty(),
                          Base);
    }
    // Through an integer, since the result is not in the object that LLVM
    // knows.
    IRBuilder<> Builder(cast<Instruction>(Operand->getUser()));
    Operand->set(Builder.CreateIntToPtr(
        Builder.CreateAdd(
            Builder.CreatePtrToInt(*Operand, Builder.getInt64Ty()), Shift),
        Builder.getPtrTy()));
  }
}
