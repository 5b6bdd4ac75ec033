#ifndef KOKKOS_CLANG_LLVM_SUMMARIZE_H
#define KOKKOS_CLANG_LLVM_SUMMARIZE_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Works out what the kernel reads and writes, or why that cannot be known.
/// Then makes the changes that rest on the same analysis: see Spreading.h and
/// Translate.h.
Refusal summarize(KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
