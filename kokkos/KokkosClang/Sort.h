// Describes a sort to the runtime, which chooses among its own radix sort, our
// merge sort and Kokkos' call of std::sort.

#ifndef KOKKOS_CLANG_SORT_H
#define KOKKOS_CLANG_SORT_H

#include <KokkosClang/MergeSort.h>
#include <KokkosClang/SortCall.h>

#include <functional>
#include <type_traits>

namespace kokkos_clang {

struct CallSite {
  const char *File;
  int Line;

  static CallSite here(const char *File = __builtin_FILE(),
                       int Line = __builtin_LINE()) {
    return {File, Line};
  }
};

/// Views whose elements are proxies, as atomic ones are, are left to Kokkos.
template <class View>
inline constexpr bool IsSortable =
    View::rank == 1 && !std::is_const_v<typename View::value_type> &&
    std::is_same_v<typename View::reference_type, typename View::value_type &>;

/// Stands for no comparator.
struct DefaultOrder {
  template <class T> bool operator()(T &Left, T &Right) const {
    return Left < Right;
  }
};

template <class Key, class Compare>
inline constexpr bool Ascends = std::is_same_v<Compare, DefaultOrder> ||
                                std::is_same_v<Compare, std::less<Key>> ||
                                std::is_same_v<Compare, std::less<>>;

template <class Key, class Compare>
inline constexpr bool Descends = std::is_same_v<Compare, std::greater<Key>> ||
                                 std::is_same_v<Compare, std::greater<>>;

template <class Key, class Compare> constexpr KeyKind kindOf() {
  if (sizeof(Key) > 8 || !(Ascends<Key, Compare> || Descends<Key, Compare>))
    return KeyKind::Other;
  if (std::is_integral_v<Key>)
    return std::is_signed_v<Key> ? KeyKind::Signed : KeyKind::Unsigned;
  return std::is_floating_point_v<Key> ? KeyKind::Real : KeyKind::Other;
}

/// Merging assigns to memory that no constructor has prepared.
template <class Key, class Compare>
inline constexpr bool CanMerge =
    std::is_trivially_copy_constructible_v<Key> &&
    std::is_copy_assignable_v<Key> && alignof(Key) <= HeaderBytes &&
    std::is_invocable_v<const Compare &, Key &, Key &>;

template <class View> Column columnOf(const View &Elements) {
  constexpr std::size_t Bytes = sizeof(typename View::value_type);
  return {Elements.data(), Bytes, Bytes * Elements.stride(0)};
}

template <class View, class Compare> struct KeySort {
  using Key = typename View::value_type;
  using Order = Compare;
  static constexpr const char *Label = "Kokkos::sort";
  static constexpr KeyKind Kind = kindOf<Key, Compare>();
  static constexpr bool Merges = CanMerge<Key, Compare>;

  const Kokkos::OpenMP &Space;
  const View &Keys;
  const Compare &Less;

  Column values() const { return {}; }
  bool byMerging() const {
    return mergeSort(Space, Strided<Key>{Keys.data(), Keys.stride(0)},
                     Keys.extent(0), Less);
  }
  // Naming the space as a template argument selects Kokkos' own overload.
  void onHost() const {
    if constexpr (std::is_same_v<Compare, DefaultOrder>)
      Kokkos::sort<Kokkos::OpenMP>(Space, Keys);
    else
      Kokkos::sort<Kokkos::OpenMP>(Space, Keys, Less);
  }
};

template <class View, class ValueView, class Compare> struct PairSort {
  using Key = typename View::value_type;
  using Order = Compare;
  static constexpr const char *Label = "Kokkos::sort_by_key";
  static constexpr KeyKind Kind =
      std::is_trivially_copyable_v<typename ValueView::value_type>
          ? kindOf<Key, Compare>()
          : KeyKind::Other;
  static constexpr bool Merges = CanMerge<Key, Compare>;

  const Kokkos::OpenMP &Space;
  const View &Keys;
  const ValueView &Values;
  const Compare &Less;

  Column values() const { return columnOf(Values); }
  /// Sorts indices, as Kokkos does, and shares its kernels for the rest.
  bool byMerging() const {
    using Indices = Kokkos::View<unsigned *, Kokkos::OpenMP>;
    const std::size_t Count = Keys.extent(0);
    const Indices Sorted(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kokkos::sort::order"),
        Count);
    Kokkos::parallel_for("Kokkos::sort::number",
                         Kokkos::RangePolicy<Kokkos::OpenMP>(Space, 0, Count),
                         Kokkos::Impl::IotaFunctor<Indices>{Sorted});
    if (!mergeSort(
            Space, Strided<unsigned>{Sorted.data(), 1}, Count,
            Kokkos::Impl::KeyComparisonFunctor<View, Compare>{Keys, Less}))
      return false;
    Kokkos::Impl::applyPermutation(Space, Sorted, Keys);
    Kokkos::Impl::applyPermutation(Space, Sorted, Values);
    return true;
  }
  void onHost() const {
    if constexpr (std::is_same_v<Compare, DefaultOrder>)
      Kokkos::Experimental::sort_by_key<Kokkos::OpenMP>(Space, Keys, Values);
    else
      Kokkos::Experimental::sort_by_key<Kokkos::OpenMP>(Space, Keys, Values,
                                                        Less);
  }
};

template <class Sort> void runSort(const Sort &Work, CallSite Site) {
  if (Work.Keys.extent(0) <= 1)
    return;
  SortCall Call{};
  Call.Label = Sort::Label;
  Call.File = Site.File;
  Call.Line = Site.Line;
  Call.Kind = Sort::Kind;
  Call.Descends = Descends<typename Sort::Key, typename Sort::Order>;
  Call.Count = Work.Keys.extent(0);
  Call.Keys = columnOf(Work.Keys);
  Call.Values = Work.values();
  Call.Closure = &Work;
  Call.OnHost = [](const void *Self) {
    static_cast<const Sort *>(Self)->onHost();
  };
#ifdef KOKKOS_CLANG_CPU_ONLY
  Call.IsCpuOnlyBuild = true;
#else
  if constexpr (Sort::Kind == KeyKind::Other && Sort::Merges)
    Call.ByMerging = [](const void *Self) {
      return static_cast<const Sort *>(Self)->byMerging();
    };
#endif
  kokkosClangSort(&Call);
}

// These take the comparator by value, which turns a function into a pointer.

template <class View, class Compare>
void sortKeys(const Kokkos::OpenMP &Space, const View &Keys, Compare Less,
              CallSite Site) {
  runSort(KeySort<View, Compare>{Space, Keys, Less}, Site);
}

template <class View, class ValueView, class Compare>
void sortPairs(const Kokkos::OpenMP &Space, const View &Keys,
               const ValueView &Values, Compare Less, CallSite Site) {
  const PairSort<View, ValueView, Compare> Work{Space, Keys, Values, Less};
  // Kokkos reports the mistake.
  if (Keys.extent(0) != Values.extent(0))
    return Work.onHost();
  runSort(Work, Site);
}

template <class... Views>
using IfSortable = std::enable_if_t<(IsSortable<Views> && ...)>;

template <class View>
using IfSortableOnOpenMP = std::enable_if_t<
    IsSortable<View> &&
    std::is_same_v<typename View::execution_space, Kokkos::OpenMP>>;

} // namespace kokkos_clang

#endif
