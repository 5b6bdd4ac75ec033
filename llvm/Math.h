#ifndef KOKKOS_CLANG_LLVM_MATH_H
#define KOKKOS_CLANG_LLVM_MATH_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Whether \p F is a function of <math.h>, or an intrinsic for one, that the
/// GPU takes from libdevice.
bool isLibraryMath(const llvm::Function &F);

/// As isLibraryMath, but also for those that fixMath makes instructions of.
bool isMath(const llvm::Function &F);

/// Decides which multiply-adds are fused, so that no optimisation can, and
/// tells LLVM that math functions do not set errno.
void fixMath(llvm::Module &M);

/// Gives library math the names that libdevice has. LLVM knows nothing by
/// those, so it neither folds nor rewrites a call whose argument becomes a
/// constant.
void nameMathAsLibdevice(llvm::Module &M);
/// Undoes that for sim, once all optimisation is over.
void nameMathAsHost(llvm::Module &M);

/// Replaces library math by the functions of the libdevice at \p Path.
Refusal linkLibdevice(llvm::Module &M, llvm::StringRef Path);

/// Records in \p M which libdevice it is compiled with.
void noteLibdevice(llvm::Module &M, llvm::StringRef Path);
/// The path so recorded, or nothing if the file there has changed: another
/// libdevice could give other bits.
std::string notedLibdevice(const llvm::Module &M);

} // namespace kokkos_clang

#endif
