// Older versions of desul add floating-point numbers in a compare-and-swap
// loop, whose time on a GPU grows with the square of the contending threads.

#pragma once
#pragma clang system_header

#include_next <desul/atomics/Fetch_Op_GCC.hpp>

// Not templates, so that they win over desul's own in every version.
#define KOKKOS_CLANG_NATIVE_ATOMIC(T, NAME)                                    \
  inline T host_atomic_##NAME(std::add_pointer_t<T> To, T Value,               \
                              MemoryOrderRelaxed, MemoryScopeDevice) {         \
    return __atomic_##NAME(To, Value, __ATOMIC_RELAXED);                       \
  }
#define KOKKOS_CLANG_NATIVE_ATOMICS(NAME)                                      \
  KOKKOS_CLANG_NATIVE_ATOMIC(float, NAME)                                      \
  KOKKOS_CLANG_NATIVE_ATOMIC(double, NAME)

namespace desul::Impl {
KOKKOS_CLANG_NATIVE_ATOMICS(fetch_add)
KOKKOS_CLANG_NATIVE_ATOMICS(fetch_sub)
KOKKOS_CLANG_NATIVE_ATOMICS(add_fetch)
KOKKOS_CLANG_NATIVE_ATOMICS(sub_fetch)
} // namespace desul::Impl

#undef KOKKOS_CLANG_NATIVE_ATOMICS
#undef KOKKOS_CLANG_NATIVE_ATOMIC
