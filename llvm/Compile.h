#ifndef KOKKOS_CLANG_LLVM_COMPILE_H
#define KOKKOS_CLANG_LLVM_COMPILE_H

#include "KernelIR.h"
#include "StepWriter.h"

namespace kokkos_clang {

class Optimizer;

/// Settles, for code just copied from the host, what optimisation must not.
void prepareForDevice(llvm::Module &M);

/// Takes a kernel whose functions are flat to its summary, bitcode and PTX, or
/// leaves in it only why it stays on the CPU. Both the compiler and the runtime
/// call this. Without \p Libdevice, not even an empty path, it makes no PTX.
void compile(KernelIR &Kernel, Optimizer &Passes,
             std::optional<llvm::StringRef> Libdevice, StepWriter &Steps);

void decline(KernelIR &Kernel, Refusal Refused);

} // namespace kokkos_clang

#endif
