// A duplicated ScatterView has as many copies as its UniqueToken has values, so
// we choose the token. See KokkosClang/ScatterCopies.h.

#pragma once
#pragma clang system_header

// What ScatterView includes must not see the renaming.
#include <Kokkos_Core.hpp>

#include <KokkosClang/ScatterCopies.h>

// Objects from other compilers count on a copy for each thread.
namespace Kokkos::Experimental {
template <class, class, class, class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ScatterView;
template <class, class, class, class, class, class, class>
class __attribute__((abi_tag("kokkos_clang"))) ScatterAccess;
} // namespace Kokkos::Experimental

#define UniqueTokenScope ScatterScope<DeviceType, original_value_type>
#include_next <Kokkos_ScatterView.hpp>
#undef UniqueTokenScope

#include <KokkosClang/ScatterAccess.h>
