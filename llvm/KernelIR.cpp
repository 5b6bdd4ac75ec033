#include "KernelIR.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

std::optional<std::uint32_t> kokkos_clang::argumentOffset(const Value &V) {
  const auto *Load = dyn_cast<LoadInst>(&V);
  if (!Load)
    return std::nullopt;
  std::int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(
      Load->getPointerOperand(), Offset, Load->getDataLayout());
  if (Base != Load->getFunction()->getArg(0))
    return std::nullopt;
  return Offset;
}

/// By operand. A copy has two, and nothing has more.
static constexpr StringLiteral AccessTags[] = {"kokkos.access0",
                                               "kokkos.access1"};

void kokkos_clang::tagAccess(Instruction &I, unsigned Operand,
                             std::uint32_t Number) {
  LLVMContext &Context = I.getContext();
  I.setMetadata(AccessTags[Operand],
                MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                         Type::getInt32Ty(Context), Number))));
}

SmallVector<std::pair<Use *, std::uint32_t>, 2>
kokkos_clang::taggedAccesses(Instruction &I) {
  SmallVector<std::pair<Use *, std::uint32_t>, 2> Found;
  for (auto [Operand, Name] : enumerate(AccessTags))
    if (const MDNode *Tag = I.getMetadata(Name))
      Found.emplace_back(
          &I.getOperandUse(Operand),
          mdconst::extract<ConstantInt>(Tag->getOperand(0))->getZExtValue());
  return Found;
}
