#ifndef KOKKOS_CLANG_LLVM_LIFTARGUMENTS_H
#define KOKKOS_CLANG_LLVM_LIFTARGUMENTS_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Makes the kernel's functions take packed arguments instead of the closure,
/// and records where on the host each launch finds them.
Refusal liftArguments(KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
