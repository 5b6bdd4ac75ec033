#ifndef KOKKOS_CLANG_LLVM_SORT_LIBRARY_H
#define KOKKOS_CLANG_LLVM_SORT_LIBRARY_H

#include "common/Kernel.h"

namespace kokkos_clang {

/// One of the kernels in Kernels.cpp, ready for a device to load.
Kernel sortKernel(llvm::StringRef Name);

} // namespace kokkos_clang

#endif
