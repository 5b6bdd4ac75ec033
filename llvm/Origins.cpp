#include "Origins.h"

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
  if (isa<StoreInst>(I))
    return {{I.getOperand(1), I.isAtomic() ? Access::Atomic : Access::MayWrite,
             SizeOf(I.getOperand(0))}};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return {{I.getOperand(0), Access::Atomic, SizeOf(I.getOperand(1))}};
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {{Copy->getRawSource(), Access::Read, Copy->getLength()},
            {Copy->getRawDest(), Access::MayWrite, Copy->getLength()}};
  if (const auto *Fill = dyn_cast<MemSetInst>(&I))
    return {{Fill->getRawDest(), Access::MayWrite, Fill->getLength()}};

  // Math functions write their outputs, and messages read their strings.
  SmallVector<MemoryUse, 2> Uses;
  if (const auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(I))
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

Origins::Set Origins::contentsOf(const Value *Pointer) const {
  Set Held;
  for (const Value *Origin : of(Pointer)) {
    if (isa_and_nonnull<AllocaInst>(Origin))
      merge(Held, Contents.lookup(Origin));
    else // A constant can only point to constants.
      Held.insert(isa_and_nonnull<GlobalVariable>(Origin) ? Origin : nullptr);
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
    return addContents(Copy->getRawDest(), contentsOf(Copy->getRawSource()));
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value *Stored = Store->getValueOperand();
    if (Stored->getType()->isPointerTy())
      return addContents(Store->getPointerOperand(), of(Stored));
    // LLVM copies a lone pointer as an integer.
    const auto *Load = dyn_cast<LoadInst>(Stored);
    return Load && Load->getType()->isIntegerTy(64) && !argumentOffset(*Load) &&
           addContents(Store->getPointerOperand(),
                       contentsOf(Load->getPointerOperand()));
  }
  if (!I.getType()->isPointerTy())
    return false;

  Set Found;
  if (isa<AllocaInst>(I) || argumentOffset(I)) {
    Found.insert(&I);
  } else if (isa<LoadInst>(I)) {
    Found = contentsOf(I.getOperand(0));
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

/// Differences and low bits are the same on the host and on the device.
static bool isSameOnBothSides(const User *U) {
  const APInt *Mask = nullptr;
  return match(U, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()))) ||
         (match(U, m_And(m_Value(), m_APInt(Mask))) && Mask->ult(256));
}

bool Origins::leaksAddress(const Instruction &I) const {
  auto IsDeviceAddress = [](const Value *Origin) { return Origin != nullptr; };
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return !isLocal(Copy->getRawDest()) &&
           any_of(of(Copy->getRawSource()), [&](const Value *Origin) {
             return any_of(Contents.lookup(Origin), IsDeviceAddress);
           });
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getValueOperand()->getType()->isPointerTy() &&
           !isLocal(Store->getPointerOperand()) &&
           any_of(of(Store->getValueOperand()), IsDeviceAddress);
  if (isa<PtrToIntInst, PtrToAddrInst>(I))
    return any_of(of(I.getOperand(0)), IsDeviceAddress) &&
           !all_of(I.users(), isSameOnBothSides);
  if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy()) {
    Set Compared = of(I.getOperand(0));
    merge(Compared, of(I.getOperand(1)));
    return Compared.contains(nullptr) && Compared.size() > 1;
  }
  if (isa<InsertValueInst, InsertElementInst, AtomicRMWInst, AtomicCmpXchgInst>(
          I))
    return any_of(drop_begin(I.operands()), [](const Value *Operand) {
      return Operand->getType()->isPointerTy();
    });
  return false;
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
    if (leaksAddress(I))
      return {Reason::StoresPointer};
  }
  return {};
}
