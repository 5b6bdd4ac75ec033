#ifndef KOKKOS_CLANG_LLVM_KOKKOSSTATE_H
#define KOKKOS_CLANG_LLVM_KOKKOSSTATE_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Defines the functions of Kokkos' library that a parallel_for inside a kernel
/// passes through, for which the answer is always the same there.
void assumeKokkosState(llvm::Module &M);

} // namespace kokkos_clang

#endif
