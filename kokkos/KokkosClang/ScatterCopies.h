// How many copies a duplicated ScatterView keeps. A GPU has too many threads to
// give each its own, and a kernel may run on either side. So if there may be a
// device there is one copy, which both sides update atomically.

#ifndef KOKKOS_CLANG_SCATTER_COPIES_H
#define KOKKOS_CLANG_SCATTER_COPIES_H

#include <KokkosClang/Runtime.h>
#include <Kokkos_Core.hpp>

#include <type_traits>

namespace kokkos_clang {

/// Other types need not have what Kokkos' atomics ask for, so they keep their
/// copies and stay on the CPU.
template <class T>
inline constexpr bool ScattersAtomically =
    std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;
template <class T>
inline constexpr bool ScattersAtomically<Kokkos::complex<T>> =
    ScattersAtomically<T>;

/// The device types for which ScatterAccess is ours.
template <class Device>
inline constexpr bool NamesOpenMP =
    std::is_same_v<Device, Kokkos::OpenMP> ||
    std::is_same_v<Device, Kokkos::OpenMP::device_type> ||
    std::is_same_v<Device, Kokkos::HostSpace>;

using ThreadToken = Kokkos::Experimental::UniqueToken<
    Kokkos::OpenMP, Kokkos::Experimental::UniqueTokenScope::Global>;

/// A scope that Kokkos does not have, which names our token.
inline constexpr Kokkos::Experimental::UniqueTokenScope CopyScope{-1};

} // namespace kokkos_clang

namespace Kokkos::Experimental {

/// Counts the copies rather than the threads.
template <>
class UniqueToken<OpenMP, kokkos_clang::CopyScope>
    : public kokkos_clang::ThreadToken {
public:
  int size() const {
    // Asked once, so that resizing never changes the number of copies.
    static const bool HasOneCopy = kokkosClangMayOffload();
    return HasOneCopy ? 1 : kokkos_clang::ThreadToken::size();
  }
};

/// Stands for UniqueTokenScope inside ScatterView.
template <class Device, class T> struct ScatterScope {
  static constexpr UniqueTokenScope Global =
      kokkos_clang::NamesOpenMP<Device> && kokkos_clang::ScattersAtomically<T>
          ? kokkos_clang::CopyScope
          : UniqueTokenScope::Global;
};

} // namespace Kokkos::Experimental

#endif
