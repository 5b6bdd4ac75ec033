#ifndef KOKKOS_CLANG_RUNTIME_MEMORY_HOLDS_H
#define KOKKOS_CLANG_RUNTIME_MEMORY_HOLDS_H

#include "runtime/memory/PageStates.h"

namespace kokkos_clang {

/// The parts of an allocation that a system call, MPI or DMA is using. None of
/// those can fault, so their pages stay in place: readable, and writable too if
/// they are being filled.
class Holds {
public:
  enum Kind : bool { Any, Filled };
  struct Run {
    Range Bytes;
    bool IsHeld;
  };

  bool empty() const { return All.empty(); }
  void clear() { All.clear(); }
  void add(Range Bytes, bool IsFilled);
  void remove(Range Bytes, bool IsFilled);
  /// For a caller that knows only an offset: the last that starts there, or
  /// else any.
  void removeAt(size_t Offset);

  /// \p Part, cut where held pages begin and end.
  llvm::SmallVector<Run, 4> pagesIn(Range Part, Kind Which) const;
  bool touchesPagesOf(Range Part) const {
    return bytesIn(Part.pages(), Any) > 0;
  }
  size_t bytesIn(Range Part, Kind Which) const;

private:
  struct Hold {
    Range Bytes;
    bool IsFilled;
    /// One that is never released may be added again and again.
    size_t Count;
  };
  Hold *find(Range Bytes, bool IsFilled);

  /// By where they begin.
  llvm::SmallVector<Hold, 0> All;
};

} // namespace kokkos_clang

#endif
