#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_SWEEPS_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_SWEEPS_H

#include "common/Evaluate.h"
#include "runtime/memory/PageStates.h"

namespace kokkos_clang {

using Wide = __int128;

/// One access in one launch: a stretch of addresses that moves by a fixed
/// stride with each index.
struct Sweep {
  /// Which of the plan's targets it goes through.
  std::uint32_t Through = 0;
  Access::Kind Kind = Access::Read;
  /// What it cannot leave.
  Range Limits;
  /// If not, it may touch anything within its limits.
  bool IsAffine = false;
  /// It touches all of its stretch, and not just something within it.
  bool IsExact = false;
  std::array<std::int64_t, MaxRank> Strides{};
  /// The stretch of the first iteration.
  Wide Begin = 0;
  Wide End = 0;

  bool writes() const { return Kind != Access::Read; }
};

/// Answers questions about sweeps over one box.
class SweepGeometry {
public:
  SweepGeometry(const Box &Bounds, int Rank) : Bounds(Bounds), Rank(Rank) {}

  /// From the first to the last address of all iterations.
  Range hull(const Sweep &S) const;
  /// Whether two iterations may meet, one of them through \p Write.
  bool conflict(const Sweep &Write, const Sweep &Other) const;
  /// The same for two iterations that differ only in index \p Along.
  bool conflictInRow(const Sweep &Write, const Sweep &Other, int Along) const;
  /// The same for two iterations that differ in another index.
  bool conflictAcrossRows(const Sweep &Write, const Sweep &Other,
                          int Along) const;
  /// Whether several iterations share one stretch.
  bool staysPut(const Sweep &S) const;
  /// Whether \p S touches every byte of its hull, if it is exact.
  bool isDense(const Sweep &S) const;
  /// The stretches of addresses that the sure writes among \p Sweeps leave no
  /// gap in.
  std::vector<std::pair<std::uint32_t, Range>>
  overwritten(std::vector<Sweep> Sweeps) const;

private:
  Wide steps(int D) const;
  bool eachStride(const Sweep &S,
                  llvm::function_ref<bool(Wide, Wide)> Holds) const;

  const Box &Bounds;
  int Rank;
};

/// The exact and sure writes among \p Sweeps, with those that adjoin made one.
std::vector<Sweep> joinSureWrites(std::vector<Sweep> Sweeps);

/// Whether the two accesses of \p Pair never meet in different iterations of a
/// nested range of \p Length, the second one's pointer being \p Shift past the
/// first one's.
bool isHarmless(const Hazard &Pair,
                llvm::ArrayRef<std::optional<Affine>> Values,
                std::optional<std::int64_t> Length, Wide Shift);

} // namespace kokkos_clang

#endif
