// Replaces the Random pools of the OpenMP space with ones that the device can
// use too.

#pragma once
#pragma clang system_header

#include <Kokkos_Core.hpp>

// Ours are larger than those in objects from other compilers.
namespace Kokkos {
template <class>
class __attribute__((abi_tag("kokkos_clang"))) Random_XorShift64_Pool;
template <class>
class __attribute__((abi_tag("kokkos_clang"))) Random_XorShift1024_Pool;
template <class>
class __attribute__((abi_tag("kokkos_clang"))) Random_SFC64_Pool;
} // namespace Kokkos

// Ahead of the qualified call that is to choose it.
namespace Kokkos::Impl {
template <class View, class Pool, class = decltype(&Pool::generatorFrom)>
void fill_random(const OpenMP &Space, View To, Pool From,
                 typename View::const_value_type Low,
                 typename View::const_value_type High);
} // namespace Kokkos::Impl

#include_next <Kokkos_Random.hpp>

#include <KokkosClang/RandomFill.h>
#include <KokkosClang/RandomPools.h>
