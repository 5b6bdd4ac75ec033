// Carries a kernel's label from Kokkos' front door to our executor.

#ifndef KOKKOS_CLANG_LABEL_H
#define KOKKOS_CLANG_LABEL_H

#include <KokkosClang/Device.h>
#include <Kokkos_Core_fwd.hpp>

#include <string>
#include <type_traits>
#include <utility>

namespace Kokkos {
template <class...> class WorkGraphPolicy;
} // namespace Kokkos

namespace kokkos_clang {

/// Points into the caller's frame, from there until the executor is built.
inline thread_local const char *PendingLabel = "";

template <class Policy>
inline constexpr bool HasOurExecutor =
    std::is_same_v<typename Policy::execution_space, Kokkos::OpenMP>;
template <class... Traits>
inline constexpr bool HasOurExecutor<Kokkos::WorkGraphPolicy<Traits...>> =
    false;

template <class Policy> void noteLabel(const std::string &Label) {
  if constexpr (HasOurExecutor<Policy>)
    if (!kokkosClangOnDevice())
      PendingLabel = Label.c_str();
}

/// Empty where Kokkos builds an executor directly, as it does to set up a View.
inline const char *takeLabel() {
  return kokkosClangOnDevice() ? "" : std::exchange(PendingLabel, "");
}

} // namespace kokkos_clang

#endif
