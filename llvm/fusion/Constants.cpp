#include "Constants.h"

#include "llvm/KernelIR.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace kokkos_clang;

void kokkos_clang::foldKnownBytes(Function &F, ArrayRef<KnownBytes> Known) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    const std::optional<std::uint32_t> Offset = argumentOffset(I);
    if (!Offset || !I.getType()->isIntegerTy())
      continue;
    const unsigned Bits = I.getType()->getIntegerBitWidth();
    const auto *Around = find_if(Known, [&](const KnownBytes &Each) {
      return Each.Offset <= *Offset &&
             *Offset + divideCeil(Bits, 8) <= Each.Offset + Each.Bytes;
    });
    if (Around == Known.end())
      continue;
    const APInt Value(64, Around->Value >> 8 * (*Offset - Around->Offset));
    I.replaceAllUsesWith(ConstantInt::get(I.getType(), Value.trunc(Bits)));
    I.eraseFromParent();
  }
}
