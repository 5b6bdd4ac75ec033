#ifndef KOKKOS_CLANG_LLVM_EXPRESSIONS_H
#define KOKKOS_CLANG_LLVM_EXPRESSIONS_H

#include "common/Summary.h"

#include "llvm/Analysis/ScalarEvolution.h"

#include <map>
#include <vector>

namespace kokkos_clang {

/// Rewrites the scalar evolutions of one kernel function as summary nodes.
class ExpressionBuilder {
public:
  /// The node that every table starts with.
  static constexpr std::uint32_t UnknownNode = 0;

  ExpressionBuilder(std::vector<Node> &Nodes, llvm::ScalarEvolution &Evolution);

  std::uint32_t build(const llvm::SCEV *Expression);
  std::uint32_t build(llvm::Value *Integer);

private:
  std::uint32_t add(Node::Kind Kind, std::uint32_t Left,
                    std::uint32_t Right = 0, unsigned Width = 64,
                    std::int64_t Value = 0);
  std::uint32_t extend(const llvm::SCEV *Expression, bool IsSigned);
  std::uint32_t between(const llvm::SCEV *Begin, const llvm::SCEV *End);
  std::uint32_t translate(const llvm::SCEV *Expression);
  std::uint32_t translateOpaque(llvm::Value *Integer);

  std::vector<Node> &Nodes;
  llvm::ScalarEvolution &Evolution;
  llvm::DenseMap<const llvm::SCEV *, std::uint32_t> Built;
  std::map<std::array<std::int64_t, 5>, std::uint32_t> Unique;
};

} // namespace kokkos_clang

#endif
