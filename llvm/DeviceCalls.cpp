#include "DeviceCalls.h"

#include "common/Grid.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {

enum class Behaviour : std::uint8_t {
  Pure,
  /// It must stay, but touches none of the kernel's memory.
  Hidden,
  /// As Hidden, and all of a group make the call together.
  Together,
  /// No access may move across it, and it may not be merged with another.
  Barrier,
};

struct Description {
  StringLiteral Name;
  DeviceCall Which;
  Behaviour Behaves;
  /// Its definition in llvm/device; empty if the compiler resolves it.
  StringLiteral Definition;
};

} // namespace

static constexpr StringLiteral Prefix = "kokkosClangDevice";

static constexpr Description Descriptions[] = {
    {"Thread", DeviceCall::Thread, Behaviour::Hidden, "kokkosThreadNumber"},
    {"TeamRank", DeviceCall::TeamRank, Behaviour::Pure, "kokkosTeamRank"},
    {"LaneBits", DeviceCall::LaneBits, Behaviour::Pure, ""},
    {"Place", DeviceCall::Place, Behaviour::Pure, "kokkosPlace"},
    {"Sync", DeviceCall::Sync, Behaviour::Barrier, "kokkosSync"},
    {"Shuffle", DeviceCall::Shuffle, Behaviour::Together,
     "kokkosShuffleInGroup"},
    {"Slots", DeviceCall::Slots, Behaviour::Pure, "kokkosSlots"},
    {"Scratch", DeviceCall::Scratch, Behaviour::Hidden, "kokkosScratch"},
    {"Begin", DeviceCall::Begin, Behaviour::Barrier, ""},
    {"OuterBits", DeviceCall::OuterBits, Behaviour::Pure, ""},
    {"PartBits", DeviceCall::PartBits, Behaviour::Pure, ""},
    {"TakesPart", DeviceCall::TakesPart, Behaviour::Pure, ""},
    {"Index32", DeviceCall::Index, Behaviour::Barrier, ""},
    {"Index64", DeviceCall::Index, Behaviour::Barrier, ""},
    {"Accumulator", DeviceCall::Accumulator, Behaviour::Barrier, ""},
    {"End", DeviceCall::End, Behaviour::Barrier, ""},
    {"TryLock", DeviceCall::TryLock, Behaviour::Barrier, "kokkosTryLock"},
    {"Unlock", DeviceCall::Unlock, Behaviour::Barrier, "kokkosUnlock"},
    {"Callee", DeviceCall::Callee, Behaviour::Hidden, "kokkosUnknownCallee"},
    {"Overflow", DeviceCall::Overflow, Behaviour::Barrier, "kokkosOverflow"},
};

static const Description *lookUp(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const auto *F = dyn_cast<Function>(Call ? Call->getCalledOperand() : &V);
  StringRef Name = F ? F->getName() : "";
  if (!Name.consume_front(Prefix))
    return nullptr;
  const auto *Found = find_if(
      Descriptions, [&](const Description &D) { return D.Name == Name; });
  return Found == std::end(Descriptions) ? nullptr : Found;
}

DeviceCall kokkos_clang::deviceCallOf(const Value &V) {
  const Description *Found = lookUp(V);
  return Found ? Found->Which : DeviceCall::None;
}

FunctionCallee kokkos_clang::unknownCallee(Module &M) {
  return M.getOrInsertFunction((Prefix + "Callee").str(),
                               Type::getVoidTy(M.getContext()),
                               PointerType::getUnqual(M.getContext()));
}

FunctionCallee kokkos_clang::stackOverflow(Module &M) {
  return M.getOrInsertFunction((Prefix + "Overflow").str(),
                               Type::getVoidTy(M.getContext()));
}

/// desul's table of locks is a host variable.
static void replaceLocks(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    const bool Locks = F.getName().starts_with("_ZN5desul4Impl12lock_address");
    if ((Locks || F.getName().starts_with("_ZN5desul4Impl14unlock_address")) &&
        F.arg_size() == 1)
      F.replaceAllUsesWith(
          M.getOrInsertFunction((Prefix + (Locks ? "TryLock" : "Unlock")).str(),
                                F.getFunctionType())
              .getCallee());
  }
}

void kokkos_clang::declareDeviceCalls(Module &M) {
  replaceLocks(M);
  for (Function &F : M) {
    const Description *Known = lookUp(F);
    if (!Known)
      continue;
    F.setDoesNotThrow();
    if (Known->Which == DeviceCall::Overflow)
      continue;
    F.setWillReturn();
    if (Known->Behaves == Behaviour::Pure)
      F.setDoesNotAccessMemory();
    else if (Known->Behaves != Behaviour::Barrier)
      F.setOnlyAccessesInaccessibleMemory();
    if (Known->Behaves >= Behaviour::Together)
      F.setConvergent();
    if (Known->Behaves == Behaviour::Barrier)
      F.addFnAttr(Attribute::NoMerge);
    // A value's padding travels with it.
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        Call->dropUBImplyingAttrsAndMetadata();
    for (Argument &Parameter : F.args())
      Parameter.removeAttr(Attribute::NoUndef);
    F.removeRetAttr(Attribute::NoUndef);
  }
}

static std::uint32_t reserveContext(KernelTraits &Traits) {
  if (Traits.ContextOffset == KernelTraits::NoContext) {
    Traits.ContextOffset = alignTo(Traits.ArgumentBytes, alignof(Context));
    Traits.ArgumentBytes = Traits.ContextOffset + sizeof(Context);
  }
  return Traits.ContextOffset;
}

Value *kokkos_clang::contextOf(KernelIR &Kernel, IRBuilder<> &Builder) {
  return Builder.CreateConstGEP1_64(
      Builder.getInt8Ty(), Builder.GetInsertBlock()->getParent()->getArg(0),
      reserveContext(Kernel.Traits));
}

CallInst *kokkos_clang::callLibrary(KernelIR &Kernel, IRBuilder<> &Builder,
                                    StringRef Name, Type *Result,
                                    ArrayRef<Value *> Operands) {
  SmallVector<Value *> All{contextOf(Kernel, Builder)};
  append_range(All, Operands);
  const auto Types = map_to_vector(All, [](Value *V) { return V->getType(); });
  return Builder.CreateCall(Kernel.Code->getOrInsertFunction(
                                Name, FunctionType::get(Result, Types, false)),
                            All);
}

void kokkos_clang::lowerDeviceCalls(KernelIR &Kernel) {
  KernelTraits &Traits = Kernel.Traits;
  if (Traits.TheDomain == Domain::Team)
    reserveContext(Traits);
  SmallVector<BasicBlock *> Overflows;
  for (Function *F : Kernel.functions())
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      const Description *Known = isa<CallBase>(I) ? lookUp(I) : nullptr;
      if (!Known)
        continue;
      Traits.UsesLocks |= Known->Which == DeviceCall::TryLock;
      Traits.SendsMessages |= Known->Which == DeviceCall::Scratch;
      if (Known->Which == DeviceCall::Slots)
        Traits.SlotBytes = std::max<std::uint64_t>(
            Traits.SlotBytes,
            cast<ConstantInt>(I.getOperand(0))->getZExtValue());
      if (Known->Behaves >= Behaviour::Together)
        F->setConvergent();
      IRBuilder<> Builder(&I);
      I.replaceAllUsesWith(
          callLibrary(Kernel, Builder, Known->Definition, I.getType(),
                      SmallVector<Value *>(cast<CallBase>(I).args())));
      if (Known->Which == DeviceCall::Overflow)
        Overflows.push_back(I.getParent());
      I.eraseFromParent();
    }
  // The launch is undone, and the CPU runs it instead.
  for (BasicBlock *Block : Overflows) {
    Traits.MayOverflow = Traits.SendsMessages = true;
    ReplaceInstWithInst(Block->getTerminator(),
                        ReturnInst::Create(Block->getContext()));
  }
}
