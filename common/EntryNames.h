// The names by which Nsight and other profilers know kernels.

#ifndef KOKKOS_CLANG_COMMON_ENTRYNAMES_H
#define KOKKOS_CLANG_COMMON_ENTRYNAMES_H

#include "llvm/ADT/StringRef.h"

namespace kokkos_clang {

/// What is shown of a kernel: its label, or its source line if it has none.
llvm::StringRef titleOf(llvm::StringRef Label, llvm::StringRef Location);

/// A symbol that demangles to that title, with _ for what a name cannot hold.
std::string entryNameFor(llvm::StringRef Label, llvm::StringRef Location = "");

std::string renameEntry(llvm::StringRef Ptx, llvm::StringRef Name);

} // namespace kokkos_clang

#endif
