#ifndef KOKKOS_CLANG_RUNTIME_MEMORY_COHERENCE_H
#define KOKKOS_CLANG_RUNTIME_MEMORY_COHERENCE_H

#include "runtime/Profile.h"
#include "runtime/memory/Allocation.h"

namespace kokkos_clang {

/// Moves pages between their states, with the transfers and the protection that
/// each change needs. The host can touch a page only as its state allows.
class Coherence {
public:
  Coherence(Streams &Queue, Profile &Counts) : Queue(Queue), Counts(Counts) {}

  bool hasDevice() const { return Queue.hasDevice(); }

  /// Returns false if the device is full.
  bool addToDevice(Allocation &Owner);
  void removeFromDevice(Allocation &Owner);

  /// Makes \p Part valid on the device for what \p On gets next.
  void toDevice(Region Part, Stream On);
  /// As toDevice, for a part about to be overwritten: only the pages that it
  /// shares with other data move.
  void edgesToDevice(Region Part, Stream On);
  /// Drops the host's copy of \p Part, which work on the device is changing.
  void deviceWrites(Region Part) { forget(Part, State::Device); }

  void toHost(Region Part, bool ToWrite);
  /// Serves a fault. Takes more around it the more there have been.
  void hostTouched(Region Byte, bool ToWrite);

  /// Puts the pages of \p Part in a state in which the host has none.
  void forget(Region Part, State Becomes);

  /// The pages that \p Part covers wholly, as far as they hold data.
  static Region innerPages(Region Part);

  // Transfers between the device and memory that is not guarded.
  void upload(Region To, const char *From, Stream On);
  void download(char *To, Region From);
  void uploadStaged(Stream On, char *To, llvm::ArrayRef<char> From);
  void downloadStaged(Stream On, char *To, const char *From, size_t Bytes);

private:
  Streams &Queue;
  Profile &Counts;
};

} // namespace kokkos_clang

#endif
