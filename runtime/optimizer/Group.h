#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_GROUP_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_GROUP_H

#include "runtime/optimizer/Obstacle.h"
#include "runtime/schedule/Step.h"

namespace kokkos_clang {

/// The iterations of a stage or of a group.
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
  bool matches(const Space &Other) const {
    return contains(Other) && Other.contains(*this);
  }
  bool contains(const Space &Other) const;
  /// \p S, which starts at the first iteration of \p From, started at this
  /// one's.
  Sweep restart(Sweep S, const Space &From) const;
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
  /// Places in the window, in order.
  llvm::SmallVector<unsigned, 8> Members;
  Techniques Allowed;

  // Set by form.
  /// The smallest box around all the stages' own.
  Space Over = {};
  std::vector<Space> Spaces = {};
  /// Whether the boxes may become constants.
  bool IsFixed = false;
  std::vector<Touch> Touches = {};

  /// Fails if the kernels' boxes are far apart, or a transfer cannot be cut
  /// into an element for each iteration of one of them.
  Obstacle form();

  const Step &stage(unsigned Number) const { return Window[Members[Number]]; }
  /// The latest kernel, which gives the whole its pattern; null if it has none.
  const BoundLaunch *model() const;
  bool isScan(unsigned Stage) const {
    const BoundLaunch *Bound = stage(Stage).Bound;
    return Bound && Bound->traits().ThePattern == Pattern::Scan;
  }
  bool touches(Range Addresses) const;

private:
  bool surroundKernels();
  bool addTransfer(unsigned Stage);
};

} // namespace kokkos_clang

#endif
