#ifndef KOKKOS_CLANG_LLVM_HAZARDS_H
#define KOKKOS_CLANG_LLVM_HAZARDS_H

#include "Expressions.h"
#include "NestedRanges.h"

namespace kokkos_clang {

/// Adds to the summary each range that could spread, with what a launch must
/// check before it does. \p RootOf gives the root for an origin, if it has one.
void summarizeRanges(
    KernelIR &Kernel, const NestedLoops &Ranges, const Origins &Pointers,
    llvm::ScalarEvolution &Evolution, ExpressionBuilder &Expressions,
    llvm::function_ref<std::optional<std::uint32_t>(const llvm::Value *)>
        RootOf);

} // namespace kokkos_clang

#endif
