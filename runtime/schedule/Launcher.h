#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_LAUNCHER_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_LAUNCHER_H

#include "runtime/Settings.h"
#include "runtime/memory/Arena.h"
#include "runtime/memory/Coherence.h"
#include "runtime/schedule/Footprints.h"
#include "runtime/schedule/Shapes.h"

#include <deque>

namespace kokkos_clang {

/// The runtime's notes on one kernel.
struct KernelState {
  PlanCache Plans;
  void *Loaded = nullptr;
  // For naming it after a failure.
  std::string Label;
  std::string Location;
  TicketsByStream Launched{};
};

inline llvm::StringRef labelOf(const char *Given, const Kernel &Code) {
  return *Given ? Given : Code.Name;
}

/// One call, from its arguments to what it leaves for the host.
struct BoundLaunch {
  explicit BoundLaunch(const Launch &Call) : Call(Call) {}

  const Launch &Call;
  Arguments Values;
  Layout Laid;
  /// By root.
  llvm::SmallVector<Region, 8> Views;
  const Plan *Planned = nullptr;
  /// Where a reduction's result goes, if that is a View.
  Region ResultView;

  /// Handed over once the lock is free: the program's memory can fault.
  llvm::SmallVector<char, 64> Result;
  std::string Output;

  /// Calls \p Visit with each View that it touches and its footprint there.
  template <class Function> void forEachFootprint(const Function &Visit) const {
    if (Planned)
      for (auto [View, Touched] : llvm::zip(Views, Planned->Footprints))
        if (!Touched.Read.empty() || !Touched.Changed.empty())
          Visit(*View.Owner, Touched);
    if (ResultView)
      Visit(*ResultView.Owner,
            Footprint{{}, ResultView.Bytes, ResultView.Bytes});
  }
};

/// Puts kernels on the device: resolves their pointers, moves their data, and
/// enqueues them behind what they depend on.
class Launcher final : public DeviceListener {
public:
  Launcher(const Settings &Chosen, Arena &Views, Coherence &Mover,
           Streams &Queue)
      : Chosen(Chosen), Views(Views), Mover(Mover), Queue(Queue) {}

  /// Works out what the call touches, or why no device can run it.
  Reason resolve(BoundLaunch &Bound);
  /// Gets the device memory that it needs. Nothing has moved if this fails.
  bool reserve(const BoundLaunch &Bound);
  void launch(BoundLaunch &Bound, double *Seconds);

  [[noreturn]] void deviceFailed(const llvm::Twine &What) override;
  void readMailbox() override;

private:
  /// Device memory that the launches on one stream take turns with.
  struct Workspace {
    char *Memory = nullptr;
    size_t Bytes = 0;
  };
  struct ResultSlot {
    alignas(128) std::uint32_t IsReady;
    alignas(128) char Value[MaxValueBytes];
  };

  KernelState &stateOf(Kernel &Code);
  Stream chooseStream(const BoundLaunch &Bound);
  void moveData(const BoundLaunch &Bound, Stream On);
  void bindDeviceAddresses(BoundLaunch &Bound, Stream On);
  void await(BoundLaunch &Bound, Stream On);
  std::string kernelsInFlight() const;

  const Settings &Chosen;
  Arena &Views;
  Coherence &Mover;
  Streams &Queue;
  std::deque<KernelState> States;
  /// The plan of the latest reduction over no iterations.
  Plan Empty;
  std::array<Workspace, StreamCount> Workspaces;
  ResultSlot *HostResult = nullptr;
  Mailbox *Box = nullptr;
  std::string Printed;
};

} // namespace kokkos_clang

#endif
