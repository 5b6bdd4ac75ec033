// Zero fills and contiguous copies bypass Kokkos' dispatch, so each has a hook.

#ifndef KOKKOS_CLANG_COPIES_H
#define KOKKOS_CLANG_COPIES_H

#include <KokkosClang/Runtime.h>
#include <OpenMP/Kokkos_OpenMP.hpp>
#include <impl/Kokkos_ZeroMemset_fwd.hpp>

namespace Kokkos::Impl {

template <> struct ZeroMemset<OpenMP> {
  __attribute__((abi_tag("kokkos_clang"))) ZeroMemset(const OpenMP &, void *To,
                                                      size_t Bytes) {
    kokkosClangZero(To, Bytes);
  }
};

template <> struct DeepCopy<HostSpace, HostSpace, OpenMP> {
  __attribute__((abi_tag("kokkos_clang"))) DeepCopy(void *To, const void *From,
                                                    size_t Bytes) {
    kokkosClangCopy(To, From, Bytes);
  }
  __attribute__((abi_tag("kokkos_clang")))
  DeepCopy(const OpenMP &, void *To, const void *From, size_t Bytes)
      : DeepCopy(To, From, Bytes) {}
};

} // namespace Kokkos::Impl

#endif
