// The NVPTX back end crashes on much that it cannot compile, so this lists what
// is allowed, not what is forbidden.

#include "Legality.h"

#include "DeviceCalls.h"
#include "Exports.h"
#include "Flatten.h"
#include "Math.h"
#include "Messages.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace kokkos_clang;

/// The GPU sets this much aside for each of some 270,000 threads.
static constexpr std::uint64_t MaxLocalBytes = 32 << 10;

static bool isSupported(Intrinsic::ID Id) {
  static constexpr Intrinsic::ID Supported[] = {
      Intrinsic::abs,
      Intrinsic::assume,
      Intrinsic::bitreverse,
      Intrinsic::bswap,
      Intrinsic::canonicalize,
      Intrinsic::ceil,
      Intrinsic::copysign,
      Intrinsic::ctlz,
      Intrinsic::ctpop,
      Intrinsic::cttz,
      Intrinsic::donothing,
      Intrinsic::experimental_noalias_scope_decl,
      Intrinsic::fabs,
      Intrinsic::floor,
      Intrinsic::fma,
      Intrinsic::frexp,
      Intrinsic::fshl,
      Intrinsic::fshr,
      Intrinsic::invariant_end,
      Intrinsic::invariant_start,
      Intrinsic::is_fpclass,
      Intrinsic::lifetime_end,
      Intrinsic::lifetime_start,
      Intrinsic::maximum,
      Intrinsic::maxnum,
      Intrinsic::memcpy,
      Intrinsic::memcpy_inline,
      Intrinsic::memmove,
      Intrinsic::memset,
      Intrinsic::memset_inline,
      Intrinsic::minimum,
      Intrinsic::minnum,
      Intrinsic::nearbyint,
      Intrinsic::ptrmask,
      Intrinsic::rint,
      Intrinsic::round,
      Intrinsic::roundeven,
      Intrinsic::sadd_sat,
      Intrinsic::sadd_with_overflow,
      Intrinsic::scmp,
      Intrinsic::sideeffect,
      Intrinsic::smax,
      Intrinsic::smin,
      Intrinsic::smul_with_overflow,
      Intrinsic::sqrt,
      Intrinsic::ssub_sat,
      Intrinsic::ssub_with_overflow,
      Intrinsic::trunc,
      Intrinsic::uadd_sat,
      Intrinsic::uadd_with_overflow,
      Intrinsic::ucmp,
      Intrinsic::umax,
      Intrinsic::umin,
      Intrinsic::umul_with_overflow,
      Intrinsic::usub_sat,
      Intrinsic::usub_with_overflow};
  return is_contained(Supported, Id);
}

static Refusal checkType(const Type *T) {
  if (T->isX86_FP80Ty())
    return {Reason::UnsupportedType, "long double"};
  if (T->isFP128Ty())
    return {Reason::UnsupportedType, "__float128"};
  if (T->isPointerTy() && T->getPointerAddressSpace() != 0)
    return {Reason::UnsupportedType, "a pointer with an address space"};
  for (const Type *Part : T->subtypes())
    if (Refusal Refused = checkType(Part))
      return Refused;
  return {};
}

static Refusal checkConstant(const Constant &C,
                             SmallPtrSetImpl<const Constant *> &Checked) {
  if (!Checked.insert(&C).second)
    return {};
  if (Refusal Refused = checkType(C.getType()))
    return Refused;
  if (const auto *Global = dyn_cast<GlobalValue>(&C)) {
    if (Global->isThreadLocal())
      return {Reason::ThreadLocal, demangle(Global->getName())};
    if (isa<Function>(Global) || Global->isDeclaration())
      return {Reason::StoresPointer, demangle(Global->getName())};
  }
  for (const Value *Part : C.operands())
    if (Refusal Refused = checkConstant(*cast<Constant>(Part), Checked))
      return Refused;
  return {};
}

static Refusal checkCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return {Reason::UnsupportedOperation, "inline assembly"};
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return {Reason::IndirectCall, "", true};
  if (isSupported(Callee->getIntrinsicID()) || isLibraryMath(*Callee) ||
      isMessage(Call) || deviceCallOf(Call) != DeviceCall::None ||
      is_contained({"__muldc3", "__mulsc3", "__divdc3", "__divsc3"},
                   Callee->getName()))
    return {};

  const std::string Name = demangle(Callee->getName());
  if (Callee->isIntrinsic())
    return {Reason::UnsupportedOperation, Name};
  if (Callee->getName().starts_with("omp_get_") &&
      Callee->getName() != "omp_get_wtime")
    return {Reason::ThreadId, Name};
  if (Callee->isDeclaration())
    return {Reason::ExternalCall, Name, !isHostOnly(*Callee)};
  const bool IsTooLarge = Callee->getInstructionCount() +
                              Call.getFunction()->getInstructionCount() >
                          Flattener::MaxInstructions / 2;
  return {IsTooLarge ? Reason::TooLarge : Reason::Recursion, Name};
}

static Refusal checkOperation(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return checkCall(*Call);
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    if (!Local->isStaticAlloca())
      return {Reason::UnsupportedOperation, "a variable-length array"};

  auto IsWide = [&](const Value *V) {
    return V->getType()->isSized() && !V->getType()->isStructTy() &&
           I.getDataLayout().getTypeSizeInBits(V->getType()) > 64;
  };
  const bool HasWideValue = IsWide(&I) || any_of(I.operands(), IsWide);
  if (I.isAtomic() && HasWideValue)
    return {Reason::UnsupportedOperation, "an atomic wider than 64 bits"};
  if (isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(I) && HasWideValue &&
      !I.getType()->isVectorTy())
    return {Reason::UnsupportedOperation, "a conversion of a 128-bit integer"};
  if (isa<VAArgInst, IndirectBrInst>(I) ||
      (I.getOpcode() == Instruction::FRem && !I.getType()->isFloatTy() &&
       !I.getType()->isDoubleTy()))
    return {Reason::UnsupportedOperation, I.getOpcodeName()};
  return {};
}

static Refusal checkValues(const Instruction &I,
                           SmallPtrSetImpl<const Constant *> &Checked) {
  if (Refusal Refused = checkType(I.getType()))
    return Refused;
  const auto *Call = dyn_cast<CallBase>(&I);
  for (const Use &Operand : I.operands())
    if (isa<Constant>(Operand) && !(Call && Call->isCallee(&Operand)))
      if (Refusal Refused = checkConstant(*cast<Constant>(Operand), Checked))
        return Refused;
  return {};
}

Refusal kokkos_clang::checkLegality(const KernelIR &Kernel) {
  SmallPtrSet<const Constant *, 32> Checked;
  std::uint64_t LocalBytes = 0;
  Refusal UnlessLinked;
  for (const Function *F : Kernel.functions())
    for (const Instruction &I : instructions(F)) {
      if (Refusal Refused = checkValues(I, Checked))
        return Refused;
      if (Refusal Refused = checkOperation(I)) {
        if (!Refused.AwaitsLinking)
          return Refused;
        if (!UnlessLinked)
          UnlessLinked = std::move(Refused);
      }
      if (const auto *Local = dyn_cast<AllocaInst>(&I))
        LocalBytes += Local->getAllocationSize(F->getDataLayout())
                          .value_or(TypeSize::getZero());
    }
  if (LocalBytes > MaxLocalBytes)
    return {Reason::TooLarge, "local variables"};
  return UnlessLinked;
}
