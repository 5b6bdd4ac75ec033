#include "Math.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace kokkos_clang;

/// By the names of their double versions.
static constexpr StringLiteral LibraryFunctions[] = {
    "acos",      "acosh",  "asin",      "asinh",   "atan",      "atan2",
    "atanh",     "cbrt",   "ceil",      "cos",     "copysign",  "cosh",
    "erf",       "erfc",   "exp",       "exp10",   "exp2",      "expm1",
    "fabs",      "fdim",   "floor",     "fmax",    "fmin",      "fmod",
    "frexp",     "hypot",  "ilogb",     "j0",      "j1",        "jn",
    "ldexp",     "lgamma", "llrint",    "llround", "log",       "log10",
    "log1p",     "log2",   "logb",      "lrint",   "lround",    "modf",
    "nearbyint", "pow",    "nextafter", "powi",    "remainder", "remquo",
    "rint",      "round",  "scalbn",    "sin",     "sincos",    "sinh",
    "tan",       "tanh",   "tgamma",    "trunc",   "y0",        "y1",
    "yn"};

/// The intrinsics among those that the NVPTX back end expands by itself.
static bool isNative(Intrinsic::ID Id) {
  return is_contained({Intrinsic::ceil, Intrinsic::copysign, Intrinsic::fabs,
                       Intrinsic::floor, Intrinsic::nearbyint, Intrinsic::rint,
                       Intrinsic::round, Intrinsic::trunc, Intrinsic::frexp},
                      Id);
}

/// The floating-point type that \p F works on, if float or double.
static Type *precisionOf(const Function &F) {
  const auto *Found = find_if(F.getFunctionType()->params(), [](Type *T) {
    return T->isFloatTy() || T->isDoubleTy();
  });
  return Found == F.getFunctionType()->param_end() ? nullptr : *Found;
}

/// The name of the double version, or nothing if \p F cannot be a math
/// function.
static StringRef familyOf(const Function &F) {
  const Type *Precision = precisionOf(F);
  if (!F.isDeclaration() || !Precision || F.getReturnType()->isStructTy())
    return "";
  if (F.isIntrinsic())
    return Intrinsic::getBaseName(F.getIntrinsicID()).drop_front(5);
  StringRef Name = F.getName();
  return Precision->isDoubleTy() || Name.consume_back("f") ? Name : "";
}

bool kokkos_clang::isLibraryMath(const Function &F) {
  return is_contained(LibraryFunctions, familyOf(F)) &&
         !isNative(F.getIntrinsicID());
}

static Intrinsic::ID intrinsicFor(const Function &F) {
  return StringSwitch<Intrinsic::ID>(familyOf(F))
      .Case("sqrt", Intrinsic::sqrt)
      .Case("fma", Intrinsic::fma)
      .Case("pow", Intrinsic::pow)
      .Default(Intrinsic::not_intrinsic);
}

bool kokkos_clang::isMath(const Function &F) {
  return intrinsicFor(F) || isLibraryMath(F);
}

/// The back end has no expansion for this one.
static void expandModf(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  Value *X = Call.getArgOperand(0);
  Value *Whole = Builder.CreateUnaryIntrinsic(Intrinsic::trunc, X);
  Value *Fraction = Builder.CreateCopySign(
      Builder.CreateSelect(Builder.CreateFCmpOEQ(X, Whole),
                           ConstantFP::getZero(X->getType()),
                           Builder.CreateFSub(X, Whole)),
      X);
  Value *Both =
      Builder.CreateInsertValue(PoisonValue::get(Call.getType()), Fraction, 0);
  Call.replaceAllUsesWith(Builder.CreateInsertValue(Both, Whole, 1));
  Call.eraseFromParent();
}

/// -ffp-contract=fast leaves it to the back end, which would choose otherwise
/// once kernels are fused.
static void contractNow(Function &F) {
  using namespace PatternMatch;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPMathOperator>(I) || !I.hasAllowContract() || I.hasAllowReassoc())
      continue;
    I.setHasAllowContract(false);
    IRBuilder<> Builder(&I);
    Value *A = nullptr;
    Value *B = nullptr;
    Value *C = nullptr;
    const auto Product = m_OneUse(m_FMul(m_Value(A), m_Value(B)));
    if (match(&I, m_FSub(Product, m_Value(C))))
      C = Builder.CreateFNeg(C);
    else if (match(&I, m_FSub(m_Value(C), Product)))
      A = Builder.CreateFNeg(A);
    else if (!match(&I, m_c_FAdd(Product, m_Value(C))))
      continue;
    I.replaceAllUsesWith(Builder.CreateFMA(A, B, C));
    I.eraseFromParent();
  }
}

void kokkos_clang::fixMath(Module &M) {
  for (Function &F : M)
    contractNow(F);
  for (Function &F : make_early_inc_range(M)) {
    if (F.getIntrinsicID() == Intrinsic::fmuladd) {
      F.replaceAllUsesWith(Intrinsic::getOrInsertDeclaration(
          &M, Intrinsic::fma, F.getReturnType()));
      continue;
    }
    if (F.getIntrinsicID() == Intrinsic::modf)
      for (User *U : make_early_inc_range(F.users()))
        expandModf(*cast<CallInst>(U));
    if (F.isIntrinsic())
      continue;
    if (!isMath(F))
      continue;
    const Intrinsic::ID Id = intrinsicFor(F);
    const bool HasOutputs = any_of(
        F.args(), [](const Argument &A) { return A.getType()->isPointerTy(); });
    F.setMemoryEffects(HasOutputs ? MemoryEffects::argMemOnly(ModRefInfo::Mod)
                                  : MemoryEffects::none());
    F.setWillReturn();
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = dyn_cast<CallInst>(U);
      if (!Call || Call->getCalledFunction() != &F)
        continue;
      Call->removeFnAttr(Attribute::Memory);
      if (Id)
        Call->setCalledFunction(
            Intrinsic::getOrInsertDeclaration(&M, Id, F.getReturnType()));
    }
  }
}

/// The back end's frem is x - y * trunc(x / y), which is not fmod.
static void callFmodForRemainders(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (I.getOpcode() != Instruction::FRem)
        continue;
      Type *T = I.getType();
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateCall(
          M.getOrInsertFunction(T->isFloatTy() ? "fmodf" : "fmod", T, T, T),
          {I.getOperand(0), I.getOperand(1)}));
      I.eraseFromParent();
    }
}

/// Libdevice asks how to behave. Left to LLVM, it would round inexactly.
static void answerReflection(Module &M) {
  Function *Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect)
    return;
  for (User *U : make_early_inc_range(Reflect->users())) {
    auto *Call = cast<CallInst>(U);
    StringRef Question;
    getConstantStringInfo(Call->getArgOperand(0)->stripPointerCasts(),
                          Question);
    if (!Question.starts_with("__CUDA_PREC_"))
      continue;
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), 1));
    Call->eraseFromParent();
  }
}

static constexpr StringLiteral LibdevicePrefix = "__nv_";

void kokkos_clang::nameMathAsLibdevice(Module &M) {
  callFmodForRemainders(M);
  for (Function &F : make_early_inc_range(M)) {
    if (F.use_empty() || !isLibraryMath(F))
      continue;
    const StringRef Family = StringSwitch<StringRef>(familyOf(F))
                                 .Case("lrint", "llrint")
                                 .Case("lround", "llround")
                                 .Default(familyOf(F));
    const std::string Name =
        (LibdevicePrefix + Family + (precisionOf(F)->isFloatTy() ? "f" : ""))
            .str();
    auto *Opaque = cast<Function>(
        M.getOrInsertFunction(Name, F.getFunctionType()).getCallee());
    Opaque->setMemoryEffects(F.getMemoryEffects());
    Opaque->setDoesNotThrow();
    Opaque->setWillReturn();
    F.replaceAllUsesWith(Opaque);
    F.eraseFromParent();
  }
}

void kokkos_clang::nameMathAsHost(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    StringRef Name = F.getName();
    if (!Name.consume_front(LibdevicePrefix))
      continue;
    Name = StringSwitch<StringRef>(Name)
               .Case("powi", "__powidf2")
               .Case("powif", "__powisf2")
               .Default(Name);
    F.replaceAllUsesWith(
        M.getOrInsertFunction(Name, F.getFunctionType()).getCallee());
  }
}

/// Libdevice starts from the GPU's approximate instructions, which ptxas folds
/// to other bits than the hardware gives. So no argument may be seen to be
/// constant: each is mixed with a zero that only the launch knows.
static void hideArguments(Function &Math) {
  for (User *U : Math.users())
    for (Use &Operand : cast<CallInst>(U)->args()) {
      Type *T = Operand->getType();
      if (!T->isFloatingPointTy())
        continue;
      IRBuilder<> Builder(cast<CallInst>(U));
      Type *Bits = Builder.getIntNTy(T->getPrimitiveSizeInBits());
      Value *Zero =
          Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_z, {});
      if (T->isDoubleTy())
        Zero = Builder.CreateBitCast(Builder.CreateVectorSplat(2, Zero), Bits);
      Operand.set(Builder.CreateBitCast(
          Builder.CreateXor(Builder.CreateBitCast(Operand, Bits), Zero), T));
    }
}

Refusal kokkos_clang::linkLibdevice(Module &M, StringRef Path) {
  nameMathAsLibdevice(M);
  std::string FirstNeeded;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.isDeclaration() || F.use_empty() ||
        !Name.consume_front(LibdevicePrefix))
      continue;
    hideArguments(F);
    if (FirstNeeded.empty())
      FirstNeeded = Name;
  }
  if (FirstNeeded.empty())
    return {};

  SMDiagnostic Unreadable;
  std::unique_ptr<Module> Library =
      Path.empty() ? nullptr
                   : getLazyIRFileModule(Path, Unreadable, M.getContext());
  if (!Library)
    return {Reason::NoLibdevice, FirstNeeded};
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  if (Linker::linkModules(M, std::move(Library), Linker::LinkOnlyNeeded))
    return {Reason::NoLibdevice, FirstNeeded};
  answerReflection(M);
  return {};
}

static constexpr StringLiteral LibdeviceNote = "kokkos.libdevice";

static MDNode *describeLibdevice(LLVMContext &Context, StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path);
  const std::uint64_t Hash = File ? xxh3_64bits((*File)->getBuffer()) : 0;
  return MDNode::get(Context, {MDString::get(Context, Path),
                               MDString::get(Context, std::to_string(Hash))});
}

void kokkos_clang::noteLibdevice(Module &M, StringRef Path) {
  M.getOrInsertNamedMetadata(LibdeviceNote)
      ->addOperand(describeLibdevice(M.getContext(), Path));
}

std::string kokkos_clang::notedLibdevice(const Module &M) {
  const NamedMDNode *Notes = M.getNamedMetadata(LibdeviceNote);
  if (!Notes)
    return "";
  const StringRef Path =
      cast<MDString>(Notes->getOperand(0)->getOperand(0))->getString();
  const MDNode *Now = describeLibdevice(M.getContext(), Path);
  return all_of(Notes->operands(),
                [&](const MDNode *Then) { return Then == Now; })
             ? Path.str()
             : "";
}
