#ifndef KOKKOS_CLANG_RUNTIME_POOL_CHAINS_H
#define KOKKOS_CLANG_RUNTIME_POOL_CHAINS_H

#include "runtime/schedule/Sweeps.h"

namespace kokkos_clang::pool {

/// One access of a task, as its outermost index moves it.
struct Band {
  Range Hull;
  bool Writes = false;
  /// 0 if it may be anywhere in its hull.
  std::int64_t Stride = 0;
  /// What it touches where that index is 0.
  Wide Begin = 0;
  Wide End = 0;
  /// The start of its View.
  size_t Array = 0;
};

/// The furthest apart that two positions can be and still depend on each other.
/// It is negative if none do, and missing if any may.
std::optional<std::int64_t> reachBetween(llvm::ArrayRef<Band> Earlier,
                                         llvm::ArrayRef<Band> Later);

/// What is known of one piece of work. Its positions are the values of its
/// outermost index.
struct Outline {
  double Nanoseconds = 0;
  /// The most threads that it has work for.
  std::uint64_t Parts = 1;
  /// If missing, it depends on all else.
  std::optional<std::vector<Band>> Bands = {};
  /// Empty unless it may be cut at any position.
  Interval Positions = {};
  /// How far a cut may be from where it was asked for, or its accesses from
  /// their bands.
  std::int64_t Slack = 0;
  /// Cuts are best at multiples of this.
  std::int64_t Grain = 1;
};

/// Consecutive tasks that run tile by tile, or one that runs by itself.
struct Chain {
  size_t First = 0;
  /// By task: how far it keeps behind.
  llvm::SmallVector<std::int64_t, 1> Skews = {0};
  unsigned Threads = 1;
  /// Every thread must have finished all that came before.
  bool Waits = true;
  /// From the first position to just past the last.
  Interval Positions = {};
  std::int64_t Grain = 1;
  std::int64_t Tile = 0;

  bool isTiled() const { return Skews.size() > 1; }
  bool hasSeams() const;

  /// Runs the positions from Low to just before High of the task at a place in
  /// the chain.
  using Runner = llvm::function_ref<void(size_t Place, Interval Part)>;
  /// All that \p Thread of \p Count can do with no other's results.
  void runBlock(unsigned Thread, unsigned Count, Runner Run) const;
  /// What is left between its block and the one before, once both have run.
  void runSeam(unsigned Thread, unsigned Count, Runner Run) const;

private:
  std::int64_t blockStart(unsigned Thread, unsigned Count) const;
};

/// How many threads are worth waking for it.
unsigned threadsFor(double Nanoseconds, std::uint64_t Parts, unsigned Threads);

std::vector<Chain> makeChains(llvm::ArrayRef<Outline> Tasks, unsigned Threads,
                              bool MayTile);

} // namespace kokkos_clang::pool

#endif
