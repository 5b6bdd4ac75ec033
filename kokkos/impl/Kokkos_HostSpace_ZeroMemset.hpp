// Hides the ZeroMemset of Kokkos 4: ours is in KokkosClang/Copies.h.

#pragma once
#pragma clang system_header

#ifndef KOKKOS_CLANG
#include_next <impl/Kokkos_HostSpace_ZeroMemset.hpp>
#endif
