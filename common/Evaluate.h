#ifndef KOKKOS_CLANG_COMMON_EVALUATE_H
#define KOKKOS_CLANG_COMMON_EVALUATE_H

#include "common/Summary.h"
#include "kokkos/KokkosClang/Runtime.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <optional>
#include <vector>

namespace kokkos_clang {

/// A closed interval.
struct Interval {
  std::int64_t Low = 0;
  std::int64_t High = 0;

  bool isPoint() const { return Low == High; }
};

/// The values that an expression takes over a box: the sum of each index's
/// distance from its lower bound times a stride, plus something within Rest.
struct Affine {
  std::array<std::int64_t, MaxRank> Strides{};
  Interval Rest;
  /// Of the whole value, over the whole box.
  Interval Hull;
};

/// Evaluates every node over \p Bounds, which must not be empty. A node whose
/// value cannot be bounded gives nothing.
std::vector<std::optional<Affine>>
evaluate(llvm::ArrayRef<Node> Nodes, const Box &Bounds, int Rank,
         llvm::function_ref<std::int64_t(const Node &)> ValueOfArgument);

/// Every value of a node leaves Remainder when divided by Modulus. A modulus of
/// 0 means that there is only one.
struct Residue {
  std::uint64_t Modulus = 1;
  std::int64_t Remainder = 0;
};

/// \p Values is what evaluate gave.
std::vector<Residue> findResidues(llvm::ArrayRef<Node> Nodes,
                                  llvm::ArrayRef<std::optional<Affine>> Values);

} // namespace kokkos_clang

#endif
