#ifndef KOKKOS_CLANG_COMMON_TRAITS_H
#define KOKKOS_CLANG_COMMON_TRAITS_H

#include "common/Reason.h"
#include "kokkos/KokkosClang/Runtime.h"

namespace kokkos_clang {

/// The fixed facts about a kernel that lowering and the runtime both need.
/// It is embedded byte for byte, so it has no padding.
struct KernelTraits {
  static constexpr std::uint32_t NoMailbox = ~0U;

  /// The size of a reduction's value; 0 for an array.
  std::uint64_t ValueBytes = 0;
  std::uint32_t ArgumentBytes = 0;
  /// Where among the arguments the address of the mailbox goes.
  std::uint32_t MailboxOffset = NoMailbox;
  Pattern ThePattern = Pattern::For;
  Domain TheDomain = Domain::Range;
  std::uint8_t Rank = 1;
  /// The dimensions, from the one that neighbouring threads step through.
  std::uint8_t Order[MaxRank] = {0, 1, 2, 3, 4, 5};
  /// Why no device can run it.
  Reason Declined = Reason::None;
  bool Prints = false;
  bool HasLoops = false;
  /// Its output or its value shows the order of its iterations.
  bool ShowsOrder = false;
  std::uint8_t Unused[3] = {};
};
static_assert(__has_unique_object_representations(KernelTraits));

} // namespace kokkos_clang

#endif
