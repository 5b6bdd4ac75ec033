#ifndef KOKKOS_CLANG_LLVM_POOL_DIVERGENCE_H
#define KOKKOS_CLANG_LLVM_POOL_DIVERGENCE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"

namespace kokkos_clang {

/// Gives the number of the lane that calls it.
inline constexpr llvm::StringLiteral LaneName = "kokkosLane";
/// Every lane reaches it before any goes on.
inline constexpr llvm::StringLiteral BarrierName = "kokkosBarrier";
/// Starts a turn of a loop that some lanes leave before others, and gives its
/// number. A barrier must follow the loop, with no other such loop between.
inline constexpr llvm::StringLiteral TurnName = "kokkosTurn";

bool isBarrier(const llvm::Instruction &I);

using Blocks = llvm::SmallSetVector<llvm::BasicBlock *, 16>;

/// Those reached from \p Starts by way of blocks for which \p Enters holds.
Blocks reachable(llvm::ArrayRef<llvm::BasicBlock *> Starts,
                 llvm::function_ref<bool(llvm::BasicBlock *)> Enters);

/// What differs between the lanes that run a function.
struct Divergence {
  explicit Divergence(llvm::Function &F);

  llvm::SmallPtrSet<const llvm::Value *, 32> Values;
  /// Those that some lanes may reach without the others.
  Blocks Conditional;
  /// For a block at which lanes part, where they meet again.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> Joins;
};

} // namespace kokkos_clang

#endif
