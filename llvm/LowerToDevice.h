#ifndef KOKKOS_CLANG_LLVM_LOWERTODEVICE_H
#define KOKKOS_CLANG_LLVM_LOWERTODEVICE_H

#include "common/Traits.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Gives a kernel its loop, from llvm/device. Returns the entry, which takes
/// the address of the launch's parameters. The machine's primitives stay
/// undefined.
llvm::Function &lowerToDevice(llvm::Module &Kernel, const KernelTraits &Traits);

/// Gives our libraries a copy of \p Value, under \p Name.
template <class T>
void defineConstant(llvm::Module &In, llvm::StringRef Name, const T &Value) {
  llvm::Constant *Bytes = llvm::ConstantDataArray::get(
      In.getContext(),
      llvm::ArrayRef(reinterpret_cast<const std::uint8_t *>(&Value),
                     sizeof(T)));
  (new llvm::GlobalVariable(In, Bytes->getType(), true,
                            llvm::GlobalValue::ExternalLinkage, Bytes, Name))
      ->setAlignment(llvm::Align(alignof(T)));
}

/// Links in what \p Into needs from one of our own libraries.
void linkLibrary(llvm::Module &Into, llvm::StringRef Bitcode);

/// Hides all but \p Entry, and has it inlined where that is allowed.
void keepOnly(llvm::Function &Entry);

} // namespace kokkos_clang

#endif
