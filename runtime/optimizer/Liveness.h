#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_LIVENESS_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_LIVENESS_H

#include "runtime/optimizer/Group.h"

namespace kokkos_clang {

/// The bytes that an exact sweep touches.
struct Cover {
  Space Over;
  Sweep Moves;

  static Cover of(Range Addresses);
  Range hull() const { return Over.geometry().hull(Moves); }
  size_t bytes() const {
    return static_cast<size_t>(Moves.End - Moves.Begin) * Over.Iterations;
  }
  bool contains(const Cover &Other) const;
};

/// What \p Later overwrites or gives up, before it first reads any of
/// \p Addresses.
llvm::SmallVector<Cover, 1> deadParts(llvm::ArrayRef<Step> Later,
                                      Range Addresses);

/// Whether \p Later sees to it that nothing ever reads what \p Part holds.
bool isDead(llvm::ArrayRef<Step> Later, const Cover &Part);

} // namespace kokkos_clang

#endif
