#ifndef KOKKOS_CLANG_LLVM_FLATTEN_H
#define KOKKOS_CLANG_LLVM_FLATTEN_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace kokkos_clang {

class Optimizer;

/// Inlines everything, callees first, so that a helper which many kernels use
/// is cleaned up once. Recursion becomes a loop. Calls past a size limit stay.
class Flattener {
public:
  static constexpr unsigned MaxInstructions = 500'000;

  explicit Flattener(Optimizer &Passes) : Passes(Passes) {}

  void flatten(llvm::Function &F);

private:
  bool inlineCalls(llvm::Function &F);

  struct Progress {
    bool IsFinished = false;
    bool IsRecursive = false;
    unsigned Instructions = 0;
  };
  Optimizer &Passes;
  llvm::DenseMap<llvm::Function *, Progress> Seen;
};

} // namespace kokkos_clang

#endif
