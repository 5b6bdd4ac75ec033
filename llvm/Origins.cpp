#include "Origins.h"

#include "DeviceCalls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace kokkos_clang;

SmallVector<MemoryUse, 2> kokkos_clang::memoryUses(const Instruction &I) {
  auto SizeOf = [&](const Value *V) {
    return ConstantInt::get(Type::getInt64Ty(I.getContext()),
                            I.getDataLayout().getTypeStoreSize(V->getType()));
  };
  if (isa<LoadInst>(I))
    return {{I.getOperand(0), Access::Read, SizeOf(&I)}};
  // Of two stores or exchanges the later wins, so even atomic ones conflict.
  if (isa<StoreInst>(I))
    return {{I.getOperand(1), Access::MayWrite, SizeOf(I.getOperand(0))}};
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I);
      Update && Update->getOperation() == AtomicRMWInst::Xchg)
    return {{I.getOperand(0), Access::Atomic, SizeOf(&I)},
            {I.getOperand(0), Access::MayWrite, SizeOf(&I)}};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return {{I.getOperand(0), Access::Atomic, SizeOf(I.getOperand(1))}};
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {{Copy->getRawSource(), Access::Read, Copy->getLength()},
            {Copy->getRawDest(), Access::MayWrite, Copy->getLength()}};
  if (const auto *Fill = dyn_cast<MemSetInst>(&I))
    return {{Fill->getRawDest(), Access::MayWrite, Fill->getLength()}};

  // Math functions write their outputs, and messages read their strings.
  SmallVector<MemoryUse, 2> Uses;
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && !isa<IntrinsicInst>(I) && deviceCallOf(I) == DeviceCall::None)
    for (Value *Operand : Call->args())
      if (Operand->getType()->isPointerTy())
        Uses.push_back(
            {Operand,
             Call->onlyWritesMemory() ? Access::MayWrite : Access::Read,
             nullptr});
  return Uses;
}

static bool merge(Origins::Set &Into, const Origins::Set &From) {
  return Into.set_union(From);
}

static Origins::Set only(const Value *Origin) {
  Origins::Set One;
  One.insert(Origin);
  return One;
}

Origins::Origins(const Function &F) : F(F) {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Instruction &I : instructions(F))
      Changed |= update(I);
  }
  findHostValued();
}

Origins::Set Origins::of(const Value *Pointer) const {
  if (isa<Instruction>(Pointer))
    return OfPointer.lookup(Pointer);
  if (isa<ConstantPointerNull, UndefValue>(Pointer))
    return {};
  if (const auto *Step = dyn_cast<GEPOperator>(Pointer))
    return of(Step->getPointerOperand());
  return only(isa<ConstantExpr>(Pointer) ? nullptr : Pointer);
}

bool Origins::isUnmoved(const Value *Pointer) const {
  Set Choices = only(Pointer);
  for (unsigned Next = 0; Next < Choices.size(); ++Next) {
    const Value *Choice = Choices[Next];
    if (isa<PHINode, SelectInst>(Choice))
      Choices.insert_range(drop_begin(cast<User>(Choice)->operand_values(),
                                      isa<SelectInst>(Choice)));
    else if (!isa<ConstantPointerNull>(Choice) && of(Choice) != only(Choice))
      return false;
  }
  return true;
}

/// \p IfLoaded stands for a pointer that comes from the program's memory.
Origins::Set Origins::contentsOf(const Value *Pointer,
                                 const Value *IfLoaded) const {
  Set Held;
  for (const Value *Origin : of(Pointer)) {
    if (isa_and_nonnull<AllocaInst>(Origin))
      merge(Held, Contents.lookup(Origin));
    else if (isa_and_nonnull<GlobalVariable>(Origin))
      Held.insert(Origin); // A constant can only point to constants.
    else
      Held.insert(isRoot(Origin) || Origin == F.getArg(0) ? IfLoaded : nullptr);
  }
  return Held;
}

bool Origins::addContents(const Value *Pointer, const Set &Stored) {
  bool Changed = false;
  for (const Value *Origin : of(Pointer))
    if (isa_and_nonnull<AllocaInst>(Origin))
      Changed |= merge(Contents[Origin], Stored);
  return Changed;
}

bool Origins::update(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return addContents(Copy->getRawDest(),
                       contentsOf(Copy->getRawSource(), nullptr));
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value *Stored = Store->getValueOperand();
    if (Stored->getType()->isPointerTy())
      return addContents(Store->getPointerOperand(), of(Stored));
    // LLVM copies a lone pointer as an integer.
    const auto *Load = dyn_cast<LoadInst>(Stored);
    return Load && Load->getType()->isIntegerTy(64) && !argumentOffset(*Load) &&
           addContents(Store->getPointerOperand(),
                       contentsOf(Load->getPointerOperand(), nullptr));
  }
  if (!I.getType()->isPointerTy())
    return false;

  Set Found;
  if (isa<AllocaInst>(I) || argumentOffset(I) ||
      deviceCallOf(I) != DeviceCall::None) {
    Found.insert(&I);
  } else if (isa<LoadInst>(I)) {
    Found = contentsOf(I.getOperand(0), &I);
  } else if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(I) ||
             match(&I, m_Intrinsic<Intrinsic::ptrmask>())) {
    for (const Value *Operand : I.operands())
      if (Operand->getType()->isPointerTy() && !isa<Function>(Operand))
        merge(Found, of(Operand));
  } else {
    Found.insert(nullptr);
  }
  return merge(OfPointer[&I], Found);
}

bool Origins::isLocal(const Value *Pointer) const {
  return all_of(of(Pointer),
                [](const Value *V) { return isa_and_nonnull<AllocaInst>(V); });
}

Origins::Set Origins::storedOutside(const Instruction &I) const {
  Set Stored;
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    if (!isLocal(Copy->getRawDest()))
      for (const Value *Origin : of(Copy->getRawSource()))
        merge(Stored, Contents.lookup(Origin));
  } else if (isa<StoreInst>(I)) {
    if (I.getOperand(0)->getType()->isPointerTy() && !isLocal(I.getOperand(1)))
      Stored = of(I.getOperand(0));
  } else if (isa<InsertValueInst, InsertElementInst, AtomicRMWInst,
                 AtomicCmpXchgInst>(I)) {
    for (const Value *Operand : drop_begin(I.operands()))
      if (Operand->getType()->isPointerTy())
        merge(Stored, of(Operand));
  }
  return Stored;
}

Origins::Set Origins::seenAsNumbers(const Instruction &I) const {
  if (deviceCallOf(I) == DeviceCall::Callee)
    return of(I.getOperand(0));
  Set Seen;
  if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy()) {
    Seen = of(I.getOperand(0));
    merge(Seen, of(I.getOperand(1)));
    return Seen.size() > 1 ? Seen : Set();
  }
  // The low bits of an address are the same on both sides.
  auto IsAlignmentTest = [](const User *U) {
    const APInt *Mask = nullptr;
    return match(U, m_And(m_Value(), m_APInt(Mask))) && Mask->ult(256);
  };
  if (isa<PtrToIntInst, PtrToAddrInst>(I) &&
      !all_of(I.users(), IsAlignmentTest))
    Seen = of(I.getOperand(0));
  return Seen;
}

void Origins::findHostValued() {
  for (const Instruction &I : instructions(F)) {
    if (isRoot(&I) && !argumentOffset(I) && of(&I).contains(&I))
      HostValued.insert(&I);
    merge(HostValued, storedOutside(I));
    merge(HostValued, seenAsNumbers(I));
  }
  HostValued.remove_if([](const Value *Origin) { return !isRoot(Origin); });
  // A pointer that may be either of two roots is translated or not for both.
  for (bool Changed = !HostValued.empty(); Changed;) {
    Changed = false;
    for (const Instruction &I : instructions(F))
      if (const Set From = of(&I); any_of(From, [&](const Value *Origin) {
            return keepsHostValue(Origin);
          }))
        for (const Value *Origin : From)
          Changed |= isRoot(Origin) && HostValued.insert(Origin);
  }
}

Refusal Origins::check() const {
  for (const Instruction &I : instructions(F)) {
    for (const MemoryUse &Use : memoryUses(I)) {
      const Set Reached = of(Use.Pointer);
      if (Reached.contains(nullptr))
        return {Reason::IndirectPointer};
      if (Use.Kind != Access::Read && Reached.contains(F.getArg(0)))
        return {Reason::WritesCapture};
      // PTX has no atomics on a thread's own memory.
      if (I.isAtomic() && any_of(Reached, IsaPred<AllocaInst, Argument>))
        return {Reason::UnsupportedOperation, "an atomic on a local variable"};
    }
    if (deviceCallOf(I) == DeviceCall::Callee &&
        !all_of(of(I.getOperand(0)), isRoot))
      return {Reason::IndirectCall};

    // The device has its own copy of a constant, at another address.
    if (const Set Seen = seenAsNumbers(I);
        any_of(Seen, isRoot) &&
        none_of(I.operands(), IsaPred<ConstantPointerNull>) &&
        any_of(Seen, [](const Value *Origin) {
          return isa_and_nonnull<GlobalVariable>(Origin);
        }))
      return {Reason::UnsupportedOperation,
              "a comparison with the address of a constant"};
    if (any_of(storedOutside(I),
               [](const Value *Origin) { return Origin && !isRoot(Origin); }))
      return {Reason::StoresPointer};
  }
  return {};
}
