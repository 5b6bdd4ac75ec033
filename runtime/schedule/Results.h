#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_RESULTS_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_RESULTS_H

#include "runtime/Settings.h"
#include "runtime/schedule/Streams.h"

#include "llvm/ADT/SmallVector.h"

namespace kokkos_clang {

using ResultBytes = llvm::SmallVector<char, 64>;

/// Where one launch leaves its result for the host.
struct ResultSlot {
  enum Phase : std::uint8_t { Free, Expected, Arrived };
  Phase Progress = Free;
  /// The launch is over once its result is there.
  bool EndsLaunch = false;
  Stream On = 0;
  Ticket Launched = 0;
  /// See Grid::HostWords. Zeros, but while a result is on its way.
  std::uint64_t *Words = nullptr;
  ResultBytes Value;
};

/// Polls the results of reductions and scans from mapped memory.
class Results {
public:
  Results(const Settings &Chosen, Streams &Queue)
      : Chosen(Chosen), Queue(Queue) {}

  /// For a result that is taken before the lock is let go.
  ResultSlot &open(size_t Bytes, bool EndsLaunch);
  /// For one that may be taken at any time. Null if there is no room.
  ResultSlot *openLate(size_t Bytes, bool EndsLaunch);
  /// Waits for it, and frees the slot. Its launch must have been enqueued.
  ResultBytes take(ResultSlot &Slot);
  /// Frees the slot of a launch that has finished, but been undone.
  static void discard(ResultSlot &Slot);
  /// Afterwards no result needs the device, as the child of a fork has none.
  void collectAll();

private:
  ResultSlot &claim(size_t Number, size_t Bytes, bool EndsLaunch);
  void collect(ResultSlot &Slot);

  static constexpr size_t LateSlots = 32;

  const Settings &Chosen;
  Streams &Queue;
  /// The last has room for any value.
  std::array<ResultSlot, LateSlots + 1> Slots;
  std::uint64_t *Words = nullptr;
};

} // namespace kokkos_clang

#endif
