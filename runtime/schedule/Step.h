#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_STEP_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_STEP_H

#include "runtime/schedule/BoundLaunch.h"

namespace kokkos_clang {

/// Work for the device whose data is in place, and whose pages are already in
/// the states that it leaves.
struct Step {
  enum Kind : std::uint8_t {
    Kernel,
    Zero,
    Copy,
    /// No work, but a promise that nothing will read what To holds.
    Forget,
  };
  Kind TheKind;
  BoundLaunch *Bound = nullptr;
  Region To = {};
  Region From = {};

  /// A kernel's targets are its plan's. A transfer's are To and From.
  Allocation &ownerOf(unsigned Target) const {
    return Bound ? *Bound->Owners[Target] : *(Target ? From : To).Owner;
  }
  char *pointerOf(unsigned Target) const {
    return Bound ? Bound->Planned->Targets[Target].Pointer
                 : (Target ? From : To).host();
  }

  /// Calls \p Visit with each allocation that it touches, and whether it
  /// changes it.
  template <class Function> void forEachUse(const Function &Visit) const {
    if (Bound)
      Bound->forEachFootprint([&](Allocation &Owner, const Footprint &Touched) {
        Visit(Owner, !Touched.Changed.empty());
      });
    if (From)
      Visit(*From.Owner, false);
    if (To && TheKind != Forget)
      Visit(*To.Owner, true);
  }
};

} // namespace kokkos_clang

#endif
