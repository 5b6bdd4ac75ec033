#ifndef KOKKOS_CLANG_LLVM_NARROWSTORES_H
#define KOKKOS_CLANG_LLVM_NARROWSTORES_H

#include "llvm/ADT/StringRef.h"

namespace kokkos_clang {

/// \p Ptx, with each store of part of a register made safe from ptxas.
std::string truncateBeforeStores(llvm::StringRef Ptx);

} // namespace kokkos_clang

#endif
