#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_STAGING_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_STAGING_H

#include "runtime/schedule/Plan.h"

namespace kokkos_clang {

/// Reads memory that may not be mapped, without a fault.
bool readUnguarded(Range From, char *To);

/// Stores only the bytes that differ, since others may be writing the rest.
void storeChanges(char *To, llvm::StringRef Before, const char *After);

/// The copies that one launch takes of memory that no guard watches: the stack,
/// globals and small heap blocks. They lie side by side in one buffer.
class Staging {
public:
  struct Segment {
    Range Host;
    /// Where in the buffer.
    size_t Offset = 0;
    bool IsChanged = false;
  };

  void add(const Footprint &Touched) {
    Segments.push_back({Touched.hull(), 0, !Touched.Changed.empty()});
  }

  /// Joins what overlaps, and takes the copies. Returns false if it cannot.
  bool copyIn();

  llvm::ArrayRef<Segment> segments() const { return Segments; }
  const Segment &segmentAt(size_t Address) const;
  llvm::ArrayRef<char> buffer() const { return Before; }
  bool isChanged() const;

  /// Room for the buffer as the kernel left it.
  char *after();
  /// Stores the bytes that the kernel changed, and no others: a footprint can
  /// take in more than the kernel's own data.
  void copyOut() const;

private:
  llvm::SmallVector<Segment, 0> Segments;
  std::vector<char> Before;
  std::vector<char> After;
};

} // namespace kokkos_clang

#endif
