#ifndef KOKKOS_CLANG_LLVM_FUSION_VERSION_H
#define KOKKOS_CLANG_LLVM_FUSION_VERSION_H

#include "common/Recipe.h"

namespace kokkos_clang {

/// Compiles \p Wanted to PTX, or to bitcode for sim. Gives nothing if it needs
/// a libdevice that is not there.
std::string compileVersion(const Recipe &Wanted, bool ForGpu);

} // namespace kokkos_clang

#endif
