#ifndef KOKKOS_CLANG_LLVM_LINES_H
#define KOKKOS_CLANG_LLVM_LINES_H

#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Drops all debug information from \p Copy but the source line of each
/// instruction. A library's function loses that too, and so gets its caller's.
void keepOnlyLines(llvm::Function &Copy);

/// Makes the lines of \p M stand alone, with no reference to the file that they
/// were copied from. A GPU kernel among its functions gets a line table.
void settleLines(llvm::Module &M);

} // namespace kokkos_clang

#endif
