#include "runtime/Runtime.h"

#include "runtime/Fatal.h"
#include "runtime/memory/Guard.h"
#include "runtime/pool/Pool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <chrono>
#include <cstdio>
#include <pthread.h>

using namespace llvm;
using namespace kokkos_clang;

Runtime::Lock::Lock(Runtime &Owner) : Held(Owner.Mutex) {
  IsInsideRuntime = true;
}

Runtime::Lock::~Lock() { IsInsideRuntime = false; }

Runtime &Runtime::get() {
  // Never destroyed: static Views outlive every exit handler of ours.
  static auto *const TheRuntime = Started = new Runtime;
  return *TheRuntime;
}

static Reason whyNoDevice(const Settings &Chosen) {
  if (Chosen.Wanted == Target::Cpu)
    return Reason::CpuTarget;
  return Chosen.Wanted == Target::Auto && errorToBool(findCudaDriver())
             ? Reason::NoGpu
             : Reason::None;
}

Runtime::Runtime()
    : Chosen(Settings::fromEnvironment()), NoDevice(whyNoDevice(Chosen)),
      Mover(Queue, Counts), Views(Mover, NoDevice == Reason::None),
      Copier(Views, Mover, Queue), Kernels(Chosen, Views, Mover, Queue) {
  pool::checkOpenMP();
  // Better now than after a week's run.
  if (!Chosen.ProfilePath.empty())
    if (const std::error_code Failed =
            sys::fs::access(sys::path::parent_path(Chosen.ProfilePath),
                            sys::fs::AccessMode::Write))
      fatal("cannot write the profile '" + Chosen.ProfilePath +
            "': " + Failed.message());
  handleForks();
  if (NoDevice != Reason::None)
    return;
  startGuard(*[](const void *Address, bool IsWrite) {
    return get().serveFault(Address, IsWrite);
  });
  if (Chosen.Wanted != Target::Auto)
    startDevice();
}

void Runtime::startDevice() {
  Expected<std::unique_ptr<Device>> Created =
      Chosen.Wanted == Target::Sim ? createSimDevice(Kernels, Chosen.SimSeed)
                                   : createCudaDevice(Kernels);
  if (Created) {
    Queue.attach(std::move(*Created));
    // A kernel that fails must not go unnoticed. Registered after the driver's
    // own handler, this runs before it.
    std::atexit([] { get().drain(); });
    return;
  }
  const std::string Why = toString(Created.takeError());
  if (Chosen.Wanted != Target::Auto)
    fatal("KOKKOS_CLANG_TARGET is " +
          Twine(Chosen.Wanted == Target::Sim ? "sim" : "gpu") + ", but " + Why);
  note(Why + "; running on the CPU");
  Views.bringAllHome();
  Views.stopGuarding();
  NoDevice = Reason::NoGpu;
}

/// CUDA does not survive a fork, so the child gets all the data and the CPU.
void Runtime::handleForks() {
  pthread_atfork(
      [] {
        get().Mutex.lock();
        get().Views.bringAllHome();
      },
      [] { get().Mutex.unlock(); },
      [] {
        Runtime &Child = get();
        stopGuard();
        Child.Queue.abandon();
        Child.Views.stopGuarding();
        Child.NoDevice = Reason::NoGpu;
        Child.Chosen.Profiles = false;
        Child.Mutex.unlock();
      });
}

bool Runtime::serveFault(const void *Address, bool IsWrite) {
  const Lock Held(*this);
  const Region Byte = Views.regionAt(Address, 1);
  if (Byte)
    Mover.hostTouched(Byte, IsWrite);
  return static_cast<bool>(Byte);
}

Reason Runtime::whyNotOffloadable(const Kernel &Code) const {
  if (Code.Traits->Declined != Reason::None)
    return Code.Traits->Declined;
  if (comparesWithEffects(Code))
    return Reason::HostComparison;
  if (const Reason Why = NoDevice; Why != Reason::None)
    return Why;
  return Code.Ptx.empty() && deviceTarget() == Target::Gpu ? Reason::NoLibdevice
                                                           : Reason::None;
}

/// A kernel goes where its data is, or to the GPU if it is large.
static bool paysToOffload(const BoundLaunch &Bound) {
  bool IsOnDevice = false;
  Bound.forEachFootprint(
      [&](const Allocation &Owner, const Footprint &Touched) {
        IsOnDevice |= Owner.Pages.bytesIn(State::Device, Touched.Read) > 0 ||
                      Owner.Pages.bytesIn(State::Device, Touched.Changed) > 0;
      });
  return IsOnDevice ||
         Bound.Laid.Parameters.Iterations >=
             (Bound.Call.Code->Traits->HasLoops ? 1 << 10 : 1 << 15);
}

Reason Runtime::place(BoundLaunch &Bound) {
  const Launch &Call = Bound.Call;
  const KernelTraits &Traits = *Call.Code->Traits;
  if (const Reason Why = Kernels.resolve(Bound); Why != Reason::None)
    return Why;
  if (Chosen.Wanted == Target::Auto && !paysToOffload(Bound))
    return Reason::TooSmall;

  if (Bound.Laid.Parameters.Iterations > 1 && !Chosen.AssumeParallel &&
      !IsMerging) {
    if (Call.Threads <= 1 &&
        (Traits.ShowsOrder || !Bound.Planned->IsIndependent)) {
      if (!std::exchange(HasExplainedSerialOrder, true))
        note("'" + labelOf(Call.Label, *Call.Code) + "' at " +
             Call.Code->Location +
             " stays on the CPU: " + describe(Reason::SerialOrder).Explanation +
             ". To offload such kernels, use two or more threads, or set "
             "KOKKOS_CLANG_ASSUME=parallel.");
      return Reason::SerialOrder;
    }
    if (Traits.TheDomain == Domain::Box && Bound.Planned->SharesElement)
      return Reason::SharedElement;
  }

  if (!Queue.hasDevice() && NoDevice == Reason::None)
    startDevice();
  if (!Queue.hasDevice())
    return Reason::NoGpu;
  return Kernels.reserve(Bound) ? Reason::None : Reason::OutOfDeviceMemory;
}

Reason Runtime::offload(BoundLaunch &Bound) {
  const Launch &Call = Bound.Call;
  if (!Bound.Values.gather(*Call.Code, Call.Closure))
    return Reason::UnguardedMemory;

  const Lock Held(*this);
  if (const Reason Why = place(Bound); Why != Reason::None) {
    // Faults would fetch the same, but in small steps.
    Bound.forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
      Mover.toHost({&Owner, Touched.Changed}, /*ToWrite=*/true);
      Mover.toHost({&Owner, Touched.Read}, /*ToWrite=*/false);
    });
    return Why;
  }
  double *Seconds = nullptr;
  if (Chosen.Profiles)
    Seconds = &Counts
                   .count(*Call.Code, labelOf(Call.Label, *Call.Code),
                          deviceTarget(), Reason::None)
                   .Seconds;
  if (Bound.Laid.Shape.Blocks > 0) {
    ++Counts.Launches;
    Kernels.launch(Bound, Seconds);
  }
  return Reason::None;
}

void Runtime::launch(const Launch &Call) {
  Reason Why = whyNotOffloadable(*Call.Code);
  if (Why == Reason::None) {
    BoundLaunch Bound(Call);
    Why = offload(Bound);
    std::ranges::copy(Bound.Result, static_cast<char *>(Call.Result));
    if (!Bound.Output.empty())
      std::fwrite(Bound.Output.data(), 1, Bound.Output.size(), stdout);
  }
  if (Why != Reason::None)
    runOnCpu(*Call.Code, Call.Label, Why, [&] { pool::run(Call); });
}

void Runtime::runOnCpu(const Kernel &Code, const char *Label, Reason Why,
                       function_ref<void()> Run) {
  if (!Chosen.Profiles)
    return Run();
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  Run();
  const std::chrono::duration<double> Took = Clock::now() - Start;
  const Lock Held(*this);
  ++Counts.Launches;
  Counts.count(Code, labelOf(Label, Code), Target::Cpu, Why).Seconds +=
      Took.count();
}

void Runtime::fence() {
  if (!Queue.mayBeBusy())
    return;
  const Lock Held(*this);
  Queue.finishAll();
}

void Runtime::drain() {
  const Lock Held(*this);
  // Asks the device even if we know it to be idle, to collect its timings.
  for (Stream On = 0; On < StreamCount && Queue.hasDevice(); ++On) {
    Queue.device().synchronize(On);
    Queue.noteIdle(On);
  }
}

char *Runtime::allocate(size_t Bytes) {
  const Lock Held(*this);
  return Views.allocate(Bytes);
}

void Runtime::free(char *Data) {
  const Lock Held(*this);
  Views.free(Data);
}

void Runtime::zero(char *To, size_t Bytes) {
  if (NoDevice == Reason::None)
    if (const Lock Held(*this); Copier.zero(To, Bytes))
      return;
  pool::zero(To, Bytes);
}

void Runtime::copy(char *To, const char *From, size_t Bytes) {
  if (NoDevice == Reason::None)
    if (const Lock Held(*this); Copier.copy(To, From, Bytes))
      return;
  pool::copy(To, From, Bytes);
}

void Runtime::expose(const void *Address) {
  if (NoDevice != Reason::None)
    return;
  const Lock Held(*this);
  if (const Region View = Views.viewAt(Address))
    Mover.toHost(View, /*ToWrite=*/true);
}

void Runtime::hold(const void *Address, size_t Bytes, bool ToWrite) {
  const Lock Held(*this);
  if (const Region Part = Views.regionAt(Address, Bytes)) {
    Mover.toHost(Part, ToWrite);
    ++Part.Owner->Holds;
  }
}

void Runtime::release(const void *Address) {
  const Lock Held(*this);
  if (const Region Part = Views.regionAt(Address, 1); Part && Part.Owner->Holds)
    --Part.Owner->Holds;
}

void Runtime::writeProfile() {
  if (!Chosen.Profiles)
    return;
  const Lock Held(*this);
  if (Chosen.ProfilePath.empty())
    writeToStandardError(Counts.table());
  else if (const std::error_code Failed =
               sys::writeFileWithEncoding(Chosen.ProfilePath, Counts.json()))
    fatal("cannot write the profile '" + Chosen.ProfilePath +
          "': " + Failed.message());
}
