// Every Kokkos header starts here. Decides whether the overlay can serve this
// Kokkos; if not, it stays out of the way so that one error is all there is.

#pragma once
#pragma clang system_header

#include_next <KokkosCore_config.h>

#if KOKKOS_VERSION < 40600
#error                                                                         \
    "This Kokkos is too old for kokkos-clang++, which needs 4.6 to 5.2. Upgrade it, or drop its -I flag to use the Kokkos that comes with the compiler."
#elif KOKKOS_VERSION >= 50300
#error                                                                         \
    "This Kokkos is too new for kokkos-clang++, which needs 4.6 to 5.2. Use one of those, or drop its -I flag to use the Kokkos that comes with the compiler."
#elif !defined(KOKKOS_ENABLE_OPENMP)
#error                                                                         \
    "This Kokkos has no OpenMP back end, which kokkos-clang++ needs. Rebuild it with -DKokkos_ENABLE_OPENMP=ON, or drop its -I flag to use the Kokkos that comes with the compiler."
#elif defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) ||             \
    defined(KOKKOS_ENABLE_SYCL) || defined(KOKKOS_ENABLE_OPENACC) ||           \
    defined(KOKKOS_ENABLE_OPENMPTARGET)
#error                                                                         \
    "This Kokkos has a GPU back end, but kokkos-clang++ offloads the OpenMP one. Rebuild it with only -DKokkos_ENABLE_OPENMP=ON, or drop its -I flag to use the Kokkos that comes with the compiler."
#else
#define KOKKOS_CLANG 1

// Objects from other compilers hold Kokkos' own executors under these names.
// Clang takes a tag only from a template's first declaration.
namespace Kokkos::Impl {
template <class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ParallelFor;
template <class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ParallelReduce;
template <class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ParallelScan;
template <class, class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ParallelScanWithTotal;
} // namespace Kokkos::Impl
#endif
