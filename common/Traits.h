#ifndef KOKKOS_CLANG_COMMON_TRAITS_H
#define KOKKOS_CLANG_COMMON_TRAITS_H

#include "common/Reason.h"
#include "kokkos/KokkosClang/Runtime.h"

namespace kokkos_clang {

/// The fixed facts about a kernel that lowering and the runtime both need.
/// It is embedded byte for byte, so it has no padding.
struct KernelTraits {
  static constexpr std::uint32_t NoContext = ~0U;

  /// The size of a reduction's value; 0 for an array.
  std::uint64_t ValueBytes = 0;
  std::uint32_t ArgumentBytes = 0;
  /// Where among the arguments the Context of common/Grid.h goes.
  std::uint32_t ContextOffset = NoContext;
  /// The largest value that the threads of a team pass between them.
  std::uint32_t SlotBytes = 0;
  Pattern ThePattern = Pattern::For;
  Domain TheDomain = Domain::Range;
  std::uint8_t Rank = 1;
  /// The dimensions, from the one that neighbouring threads step through.
  std::uint8_t Order[MaxRank] = {0, 1, 2, 3, 4, 5};
  /// Why no device can run it.
  Reason Declined = Reason::None;
  bool SendsMessages = false;
  bool Prints = false;
  bool UsesLocks = false;
  bool Translates = false;

  /// Its output or its value shows the order of its iterations.
  bool ShowsOrder = false;
  /// It recurses, and gives up its iteration if the stack is full.
  bool MayOverflow = false;

  // Only the optimiser's versions have these.
  /// The box is a constant, with fewer than 2^32 iterations.
  bool HasFixedBox = false;
  /// Each warp is a block, so that a few long iterations spread over the GPU.
  bool IsNarrow = false;
  /// Each block gathers atomic additions in shared memory.
  bool HasBins = false;
  /// Its parameters may exceed what every driver takes.
  bool HasLargeParameters = false;
};
static_assert(__has_unique_object_representations(KernelTraits));

} // namespace kokkos_clang

#endif
