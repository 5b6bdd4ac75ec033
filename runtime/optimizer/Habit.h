#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_HABIT_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_HABIT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace kokkos_clang {

/// Watches one value over a kernel's launches. One that takes only a few
/// values, like the size of each level of a grid, is worth a version for each.
class Habit {
public:
  void note(std::uint64_t Value) {
    if (isStable() && !llvm::is_contained(Seen, Value))
      Seen.push_back(Value);
  }
  bool isStable() const { return Seen.size() <= MaxValues; }

private:
  static constexpr size_t MaxValues = 16;
  llvm::SmallVector<std::uint64_t, 2> Seen;
};

} // namespace kokkos_clang

#endif
