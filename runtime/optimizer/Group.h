#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_GROUP_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_GROUP_H

#include "runtime/schedule/Step.h"

namespace kokkos_clang {

/// The iterations of a group.
struct Space {
  Box Bounds{};
  /// Their rank and their thread order.
  KernelTraits Traits;
  std::uint64_t Iterations = 0;

  static Space of(const BoundLaunch &Bound);
  static Space line(std::uint64_t Iterations);

  SweepGeometry geometry() const { return {Bounds, Traits.Rank}; }
  std::uint64_t extent(int D) const {
    return Bounds.Upper[D] - Bounds.Lower[D];
  }
  bool matches(const Space &Other) const;
  /// The dimensions in which \p S takes steps, from its shortest stride.
  llvm::SmallVector<int, MaxRank> moves(const Sweep &S) const;
};

/// One access of one stage.
struct Touch : PlannedAccess {
  unsigned Stage = 0;
  Access::Form Form = Access::Fixed;
};

/// Steps that might run as one kernel, in which each is a stage.
struct Group {
  llvm::ArrayRef<Step> Window;
  Space Over;
  /// Whether its box may become a constant.
  bool IsFixed = true;
  /// Places in the window.
  llvm::SmallVector<unsigned, 8> Members = {};
  std::vector<Touch> Touches = {};

  const Step &stage(unsigned Number) const { return Window[Members[Number]]; }
  /// The latest kernel, which gives the whole its pattern; null if it has none.
  const BoundLaunch *model() const;
  bool isScan(unsigned Stage) const {
    const BoundLaunch *Bound = stage(Stage).Bound;
    return Bound && Bound->traits().ThePattern == Pattern::Scan;
  }
  bool touches(Range Addresses) const;

  /// Returns false for a transfer that cannot be cut into an element for each
  /// iteration.
  bool add(unsigned Place);
};

} // namespace kokkos_clang

#endif
