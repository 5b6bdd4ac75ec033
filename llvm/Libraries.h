// The bitcode of llvm/device and llvm/pool/library.

#ifndef KOKKOS_CLANG_LLVM_LIBRARIES_H
#define KOKKOS_CLANG_LLVM_LIBRARIES_H

#include "llvm/ADT/StringRef.h"

namespace kokkos_clang {

llvm::StringRef deviceLibrary();
llvm::StringRef ptxPrimitives();
llvm::StringRef poolLibrary();

} // namespace kokkos_clang

#endif
