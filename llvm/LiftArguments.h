#ifndef KOKKOS_CLANG_LLVM_LIFTARGUMENTS_H
#define KOKKOS_CLANG_LLVM_LIFTARGUMENTS_H

#include "KernelIR.h"

namespace kokkos_clang {

class Optimizer;

/// Whether only the host's \p Object will do: a variable, a function, or a
/// constant that points to one, as a vtable does.
bool needsHostAddress(const llvm::GlobalObject &Object);

/// Makes the kernel's functions take packed arguments instead of the closure,
/// and records where on the host each launch finds them.
Refusal liftArguments(KernelIR &Kernel, Optimizer &Passes);

} // namespace kokkos_clang

#endif
