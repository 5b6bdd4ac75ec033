#include "KernelIR.h"

#include "llvm/Analysis/ValueTracking.h"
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
