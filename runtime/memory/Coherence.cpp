#include "runtime/memory/Coherence.h"

#include "runtime/memory/HostPages.h"

using namespace kokkos_clang;
using pages::Allow;

/// On each side of a device copy, as malloc's slack forgives a stray read.
static constexpr size_t DevicePadding = 512;

/// Each run of pages is a mapping, and a process has only so many.
static Range pagesToMove(Region Part) {
  constexpr size_t MaxRuns = 64;
  const bool IsFragmented =
      !Part.Bytes.empty() && Part.Owner->Pages.runCount() > MaxRuns;
  return (IsFragmented ? Part.Owner->whole() : Part.Bytes).pages();
}

bool Coherence::addToDevice(Allocation &Owner) {
  if (Owner.DeviceData)
    return true;
  char *Memory =
      Queue.device().allocate(Owner.whole().pages().End + 2 * DevicePadding);
  Owner.DeviceData = Memory ? Memory + DevicePadding : nullptr;
  return Memory != nullptr;
}

void Coherence::removeFromDevice(Allocation &Owner) {
  if (!Owner.DeviceData || !hasDevice())
    return;
  Queue.finish(Owner.Uses);
  Queue.device().release(std::exchange(Owner.DeviceData, nullptr) -
                         DevicePadding);
}

void Coherence::upload(Region To, const char *From, Stream On) {
  Queue.write(On, To.Owner->Uses);
  uploadStaged(On, To.device(), {From, To.Bytes.size()});
}

void Coherence::download(char *To, Region From) {
  downloadStaged(From.Owner->Uses.Writer, To, From.device(), From.Bytes.size());
}

void Coherence::uploadStaged(Stream On, char *To, llvm::ArrayRef<char> From) {
  Queue.device().upload(On, To, From.data(), From.size());
  Counts.BytesToDevice += From.size();
}

void Coherence::downloadStaged(Stream On, char *To, const char *From,
                               size_t Bytes) {
  Queue.device().download(On, To, From, Bytes);
  Queue.noteIdle(On);
  Counts.BytesToHost += Bytes;
}

void Coherence::toDevice(Region Part, Stream On) {
  Allocation &Owner = *Part.Owner;
  Owner.Faults = 0;
  Owner.IsInDeviceUse = true;
  for (const auto [Bytes, Is] : Owner.Pages.within(pagesToMove(Part))) {
    const Region Data{&Owner, Bytes.within(Owner.whole())};
    if (Is == State::Host) {
      // First, so that no other thread's write falls between the two.
      pages::protect(Data.host(), Bytes.size(), Allow::Reading);
      upload(Data, Data.host(), On);
      Owner.Pages.set(Bytes, State::Shared);
    } else if (Is == State::Zero) {
      Queue.write(On, Owner.Uses);
      Queue.device().zero(On, Data.device(), Bytes.size());
      Owner.Pages.set(Bytes, State::Device);
    }
  }
}

Region Coherence::innerPages(Region Part) {
  const size_t End = Part.Bytes.End >= Part.Owner->Bytes
                         ? Part.Owner->whole().pages().End
                         : llvm::alignDown(Part.Bytes.End, PageBytes);
  return {Part.Owner, {llvm::alignTo(Part.Bytes.Begin, PageBytes), End}};
}

void Coherence::edgesToDevice(Region Part, Stream On) {
  const Range Inner = innerPages(Part).Bytes;
  toDevice({Part.Owner, Part.Bytes.within({0, Inner.Begin})}, On);
  toDevice({Part.Owner, Part.Bytes.within({Inner.End, SIZE_MAX})}, On);
}

void Coherence::forget(Region Part, State Becomes) {
  Allocation &Owner = *Part.Owner;
  for (const auto [Bytes, Is] : Owner.Pages.within(Part.Bytes.pages())) {
    if (Is == State::Shared || Is == State::Host)
      pages::discard(Owner.Data + Bytes.Begin, Bytes.size(), Allow::Nothing);
    if (Is != Becomes)
      Owner.Pages.set(Bytes, Becomes);
  }
}

void Coherence::toHost(Region Part, bool ToWrite) {
  Allocation &Owner = *Part.Owner;
  for (const auto [Bytes, Is] : Owner.Pages.within(pagesToMove(Part))) {
    const Region Data{&Owner, Bytes.within(Owner.whole())};
    if (Is == State::Device || (Is == State::Shared && ToWrite)) {
      const bool StartsTrip = std::exchange(Owner.IsInDeviceUse, false);
      Owner.RoundTrips += StartsTrip;
      Counts.countReturn(Owner.Label, StartsTrip,
                         Is == State::Device || StartsTrip ? Data.Bytes.size()
                                                           : 0);
    }
    if (Is == State::Device) {
      pages::replace(Data.host(), Bytes.size(),
                     ToWrite ? Allow::Writing : Allow::Reading,
                     [&](char *Fresh) { download(Fresh, Data); });
      Owner.Pages.set(Bytes, ToWrite ? State::Host : State::Shared);
    } else if (Is != State::Host && (ToWrite || Is != State::Shared)) {
      pages::protect(Data.host(), Bytes.size(), Allow::Writing);
      Owner.Pages.set(Bytes, State::Host);
    }
  }
}

void Coherence::hostTouched(Region Byte, bool ToWrite) {
  Allocation &Owner = *Byte.Owner;
  // Another thread's fault may have served this one too.
  if (Byte.bytesIn(State::Host) || (!ToWrite && Byte.bytesIn(State::Shared)))
    return;
  // One element costs one page, and a sweep few faults.
  constexpr unsigned MaxDoublings = 14;
  const size_t Window = PageBytes << std::min(Owner.Faults++, MaxDoublings);
  const size_t Begin = llvm::alignDown(Byte.Bytes.Begin, Window);
  toHost({&Owner, Range{Begin, Begin + Window}.within(Owner.whole().pages())},
         ToWrite);
}
