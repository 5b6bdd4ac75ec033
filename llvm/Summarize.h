#ifndef KOKKOS_CLANG_LLVM_SUMMARIZE_H
#define KOKKOS_CLANG_LLVM_SUMMARIZE_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Works out what the kernel reads and writes, or why that cannot be known.
Refusal summarize(KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
