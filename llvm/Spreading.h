#ifndef KOKKOS_CLANG_LLVM_SPREADING_H
#define KOKKOS_CLANG_LLVM_SPREADING_H

#include "NestedRanges.h"

namespace kokkos_clang {

/// Makes \p F right for a member that has several lanes, and removes the
/// markers of its nested ranges.
void spreadOverLanes(KernelIR &Kernel, llvm::Function &F,
                     const NestedLoops &Ranges, const Origins &Pointers);

} // namespace kokkos_clang

#endif
