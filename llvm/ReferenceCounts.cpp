#include "ReferenceCounts.h"

#include "Origins.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace kokkos_clang;

static constexpr StringLiteral RecordPrefix =
    "_ZN6Kokkos4Impl22SharedAllocationRecordIvvE";

bool kokkos_clang::countsReferences(const Value &V) {
  return V.getName().starts_with(RecordPrefix);
}

void kokkos_clang::stopCountingReferences(Module &M) {
  GlobalVariable *Flag =
      M.getNamedGlobal((RecordPrefix + "18t_tracking_enabledE").str());
  if (!Flag)
    return;
  SmallVector<User *> Users(Flag->users());
  for (User *U : Flag->users())
    if (match(U, m_Intrinsic<Intrinsic::threadlocal_address>()))
      append_range(Users, U->users());

  for (User *U : Users)
    if (auto *Load = dyn_cast<LoadInst>(U)) {
      Load->replaceAllUsesWith(Constant::getNullValue(Load->getType()));
      Load->eraseFromParent();
    }
}

/// Kokkos marks an untracked copy by setting the low bit of its record.
static bool isUntrackedRecord(const Value *V) {
  if (isa<PHINode, SelectInst>(V))
    return any_of(cast<User>(V)->operands(), [](const Value *Choice) {
      return match(Choice, m_Or(m_Load(m_Value()), m_One()));
    });
  Value *Record = nullptr;
  return match(V, m_Or(m_Value(Record), m_One())) &&
         isa<LoadInst, PHINode, SelectInst>(Record);
}

/// A View is more than its record, where `a(i) = b(i) | 1` stores one word.
static bool isPartOfLargerStore(const StoreInst &Store) {
  const Value *Object = getUnderlyingObject(Store.getPointerOperand());
  return !isa<AllocaInst>(Object) &&
         any_of(*Store.getParent(), [&](const Instruction &I) {
           return &I != &Store &&
                  any_of(memoryUses(I), [&](const MemoryUse &Use) {
                    return Use.Kind != Access::Read &&
                           getUnderlyingObject(Use.Pointer) == Object;
                  });
         });
}

Refusal kokkos_clang::checkNoCopyOutlives(const KernelIR &Kernel) {
  for (Function *F : Kernel.functions())
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (countsReferences(*Call->getCalledOperand()))
          return {Reason::CountsReferences};
      auto *Store = dyn_cast<StoreInst>(&I);
      if (Store && Store->getValueOperand()->getType()->isIntegerTy(64) &&
          isUntrackedRecord(Store->getValueOperand()) &&
          isPartOfLargerStore(*Store))
        return {Reason::CountsReferences};
    }
  return {};
}
