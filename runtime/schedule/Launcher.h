#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_LAUNCHER_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_LAUNCHER_H

#include "runtime/Settings.h"
#include "runtime/memory/Arena.h"
#include "runtime/memory/Coherence.h"
#include "runtime/schedule/BoundLaunch.h"
#include "runtime/schedule/Finisher.h"

#include <deque>

namespace kokkos_clang {

/// The runtime's notes on one kernel.
struct KernelState {
  PlanCache Plans;
  Finisher Versions;
  /// Of its calls before it was finished.
  double IterationsSeen = 0;
  void *Loaded = nullptr;
  // For naming it after a failure.
  std::string Label;
  std::string Location;
  TicketsByStream Launched{};
};

/// Puts resolved calls on the device: moves their data, and enqueues them
/// behind what they depend on.
class Launcher final : public DeviceListener {
public:
  Launcher(const Settings &Chosen, Arena &Views, Coherence &Mover,
           Streams &Queue)
      : Chosen(Chosen), Views(Views), Mover(Mover), Queue(Queue) {}

  KernelState &stateOf(Kernel &Code);

  /// Gets the code and memory that the call needs. Nothing has moved if this
  /// fails.
  Reason reserve(BoundLaunch &Bound);
  void launch(BoundLaunch &Bound, double *Seconds);

  [[noreturn]] void deviceFailed(const llvm::Twine &What) override;
  void readMailbox() override;

private:
  /// Device memory that starts as zeros, and that launches take turns with.
  struct Workspace {
    char *Memory = nullptr;
    size_t Bytes = 0;
  };
  struct ResultSlot {
    alignas(128) std::uint32_t IsReady;
    alignas(128) char Value[MaxValueBytes];
  };
  struct Offsets;

  bool grow(Workspace &Space, size_t Bytes, Stream On);
  Stream chooseStream(const BoundLaunch &Bound);
  void moveData(const BoundLaunch &Bound);
  std::vector<Translation> bindPointers(BoundLaunch &Bound, char *Staged);
  void bindContext(BoundLaunch &Bound, const Offsets &At, size_t Translations);
  void bindValues(BoundLaunch &Bound, const Offsets &At);
  void await(BoundLaunch &Bound, char *Staged);
  std::string kernelsInFlight() const;

  const Settings &Chosen;
  Arena &Views;
  Coherence &Mover;
  Streams &Queue;
  std::deque<KernelState> States;
  std::array<Workspace, StreamCount> Workspaces;
  /// Apart, so that nothing but an old epoch is ever left in them.
  std::array<Workspace, StreamCount> ScanTotals;
  std::array<std::uint32_t, StreamCount> Epochs{};
  Workspace Locks;
  ResultSlot *HostResult = nullptr;
  Mailbox *Box = nullptr;
  std::string Printed;
};

} // namespace kokkos_clang

#endif
