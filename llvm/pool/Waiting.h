#ifndef KOKKOS_CLANG_LLVM_POOL_WAITING_H
#define KOKKOS_CLANG_LLVM_POOL_WAITING_H

namespace llvm {
class Function;
} // namespace llvm

namespace kokkos_clang {

class Optimizer;

/// Whether a loop of \p F may go on until another thread acts, as for a lock or
/// a flag. Lanes that share a thread would then wait for ever.
bool mayWaitForOthers(llvm::Function &F, Optimizer &Passes);

} // namespace kokkos_clang

#endif
