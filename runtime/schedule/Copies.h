#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_COPIES_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_COPIES_H

#include "runtime/memory/Arena.h"
#include "runtime/memory/Coherence.h"

namespace kokkos_clang {

/// Runs fills and copies where the data is. Each method returns false if that
/// is the host, having brought the data there for the caller to do the work.
class Copies {
public:
  Copies(Arena &Views, Coherence &Mover, Streams &Queue, Backlog &Later)
      : Views(Views), Mover(Mover), Queue(Queue), Later(Later) {}

  bool zero(char *To, size_t Bytes);
  bool copy(char *To, const char *From, size_t Bytes);

private:
  bool canWriteOnDevice(Region To);
  /// Readies the device's copy of \p To for overwriting; returns the stream
  /// that any uploads took.
  Stream beginWrite(Region To, Region From = {});
  bool zero(Region To);

  Arena &Views;
  Coherence &Mover;
  Streams &Queue;
  Backlog &Later;
};

} // namespace kokkos_clang

#endif
