#ifndef KOKKOS_CLANG_LLVM_LATERESULTS_H
#define KOKKOS_CLANG_LLVM_LATERESULTS_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Lets the host go on from a reduction or a scan into a local variable that
/// does not escape, and wait where it next uses that variable.
void awaitResultsLate(llvm::Module &Host);

} // namespace kokkos_clang

#endif
