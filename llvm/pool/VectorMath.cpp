// libmvec's functions give other bits at each width, and the scalar ones others
// again. So every call goes to the one for 256 bits, however it was vectorised.
// pow is left alone: programs rely on its exact cases.

#include "VectorMath.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/VFABIDemangler.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <numeric>

using namespace llvm;

static constexpr StringLiteral Functions[] = {"exp", "expf", "log", "logf",
                                              "sin", "sinf", "cos", "cosf"};
static constexpr unsigned Widths[] = {1, 2, 4, 8, 16};

/// As the kernel's bitcode names it.
static std::string nameOf(StringRef Function, unsigned Width = 1) {
  return ("__nv_" + Function + (Width > 1 ? "." + Twine(Width) : "")).str();
}

void kokkos_clang::offerVectorMath(Module &Kernel) {
  for (const StringRef Name : Functions) {
    Function *Scalar = Kernel.getFunction(nameOf(Name));
    if (!Scalar)
      continue;
    Scalar->setSpeculatable();
    SmallVector<std::string> Variants;
    for (const unsigned Width : drop_begin(Widths)) {
      Type *Vector = FixedVectorType::get(Scalar->getReturnType(), Width);
      auto *Wide = Function::Create(FunctionType::get(Vector, Vector, false),
                                    GlobalValue::ExternalLinkage,
                                    nameOf(Name, Width), Kernel);
      Wide->copyAttributesFrom(Scalar);
      appendToCompilerUsed(Kernel, Wide);
      Variants.push_back(("_ZGV_LLVM_N" + Twine(Width) + "v_" +
                          Scalar->getName() + "(" + Wide->getName() + ")")
                             .str());
    }
    for (User *U : Scalar->users())
      VFABI::setVectorVariantNames(cast<CallInst>(U), Variants);
  }
}

static void lower(CallInst &Call, StringRef Name, unsigned Width) {
  IRBuilder<> Builder(&Call);
  Type *Number = Call.getType()->getScalarType();
  const unsigned Lanes = 256 / Number->getScalarSizeInBits();
  Type *Vector = FixedVectorType::get(Number, Lanes);
  const FunctionCallee Library = Call.getModule()->getOrInsertFunction(
      ("_ZGVdN" + Twine(Lanes) + "v_" + Name).str(), Vector, Vector);
  Value *Given = Width > 1
                     ? Call.getArgOperand(0)
                     : Builder.CreateVectorSplat(1, Call.getArgOperand(0));
  // Spare lanes get a value that takes no slow path.
  Constant *One = ConstantFP::get(Vector, 1);
  SmallVector<Value *> Parts;
  for (unsigned First = 0; First < Width; First += Lanes) {
    SmallVector<int> Mask(Lanes, Width);
    std::iota(Mask.begin(), Mask.begin() + std::min(Lanes, Width), First);
    Value *Part = Builder.CreateCall(
        Library, Builder.CreateShuffleVector(
                     Given, ConstantFP::get(Given->getType(), 1), Mask));
    // These can be a last bit beyond 1, which would give 1 - c * c no root.
    if (Name.starts_with("sin") || Name.starts_with("cos"))
      Part = Builder.CreateSelect(
          Builder.CreateFCmpOGT(
              Builder.CreateUnaryIntrinsic(Intrinsic::fabs, Part), One),
          Builder.CreateCopySign(One, Part), Part);
    Parts.push_back(Part);
  }
  Value *All =
      Parts.size() > 1 ? concatenateVectors(Builder, Parts) : Parts.front();
  Call.replaceAllUsesWith(
      Width > 1
          ? Builder.CreateShuffleVector(All, createSequentialMask(0, Width, 0))
          : Builder.CreateExtractElement(All, std::uint64_t{0}));
  Call.eraseFromParent();
}

void kokkos_clang::lowerVectorMath(Module &Kernel) {
  removeFromUsedLists(Kernel, [](const Constant *) { return true; });
  for (const StringRef Name : Functions)
    for (const unsigned Width : Widths)
      if (Function *F = Kernel.getFunction(nameOf(Name, Width))) {
        for (User *U : make_early_inc_range(F->users()))
          if (auto *Call = dyn_cast<CallInst>(U))
            lower(*Call, Name, Width);
        F->removeDeadConstantUsers();
        F->eraseFromParent();
      }
}
