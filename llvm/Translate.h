#ifndef KOKKOS_CLANG_LLVM_TRANSLATE_H
#define KOKKOS_CLANG_LLVM_TRANSLATE_H

#include "Origins.h"

#include "llvm/IR/ValueHandle.h"

namespace kokkos_clang {

/// Has a function look up the device's address wherever it follows a pointer
/// that keeps its host value. The kernel's roots must be complete.
class Translator {
public:
  Translator(KernelIR &Kernel, llvm::Function &F, const Origins &Pointers);

  void apply();

private:
  KernelIR &Kernel;
  llvm::Function &F;
  /// Each operand to translate, with its root if it can have only one.
  llvm::SmallVector<std::pair<llvm::Use *, llvm::WeakTrackingVH>> Followed;
};

} // namespace kokkos_clang

#endif
