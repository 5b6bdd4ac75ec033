// Hides the ZeroMemset of Kokkos 5: ours is in KokkosClang/Copies.h.

#pragma once
#pragma clang system_header

#ifndef KOKKOS_CLANG
#include_next <OpenMP/Kokkos_OpenMP_ZeroMemset.hpp>
#endif
