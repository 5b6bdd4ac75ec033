#ifndef KOKKOS_CLANG_LLVM_POOL_LOWERTOPOOL_H
#define KOKKOS_CLANG_LLVM_POOL_LOWERTOPOOL_H

#include "common/Recipe.h"
#include "llvm/KernelIR.h"

#include "llvm/Target/TargetMachine.h"

namespace kokkos_clang {

class Optimizer;

/// Whether the pool has all that the kernel needs. Such a kernel may always be
/// deferred.
bool mayRunOnPool(const KernelIR &Kernel, Optimizer &Passes);

std::unique_ptr<llvm::TargetMachine>
createPoolMachine(llvm::StringRef Processor, llvm::StringRef Features);

/// Gives a kernel its loops and optimises the whole for the machine of \p
/// Passes. Returns its PoolEntry. With the recipe of a \p Version, that runs
/// all the members of a team, and is null if it cannot.
llvm::Function *lowerToPool(llvm::Module &Kernel, const KernelTraits &Traits,
                            Optimizer &Passes, const Recipe *Version = nullptr);

} // namespace kokkos_clang

#endif
