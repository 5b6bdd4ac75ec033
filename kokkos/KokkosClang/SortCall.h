// The part of the runtime's C interface that only programs that sort need.

#ifndef KOKKOS_CLANG_SORTCALL_H
#define KOKKOS_CLANG_SORTCALL_H

#include <cstddef>
#include <cstdint>

namespace kokkos_clang {

/// The elements of a View of rank 1.
struct Column {
  void *Data;
  std::size_t ElementBytes;
  std::size_t StrideBytes;
};

/// How the bits of a key give its order. Other takes a comparison.
enum class KeyKind : std::uint8_t { Other, Unsigned, Signed, Real };

/// One call of Kokkos::sort or sort_by_key, with two keys or more.
struct SortCall {
  const char *Label;
  const char *File;
  int Line;
  bool IsCpuOnlyBuild;
  KeyKind Kind;
  bool Descends;
  std::size_t Count;
  Column Keys;
  /// All zero if there are none.
  Column Values;

  const void *Closure;
  /// Sorts keys of the kind Other, and may be null. Returns false if its
  /// kernels were not offloaded; the data is then still a permutation.
  bool (*ByMerging)(const void *Closure);
  void (*OnHost)(const void *Closure);
};

} // namespace kokkos_clang

extern "C" __attribute__((visibility("default"))) void
kokkosClangSort(const kokkos_clang::SortCall *Call);

#endif
