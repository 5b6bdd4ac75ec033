// On OpenMP, Kokkos hands a sort to std::sort, past our dispatch. Its sorting
// headers include each other by relative paths and cannot be shadowed, so we
// add overloads that are more specialised than its own.

#pragma once
#pragma clang system_header

#include_next <Kokkos_Sort.hpp>

#include <KokkosClang/Sort.h>

namespace Kokkos {

template <class Data, class... Traits>
kokkos_clang::IfSortable<View<Data, Traits...>>
sort(const OpenMP &Space, const View<Data, Traits...> &Keys,
     kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortKeys(Space, Keys, kokkos_clang::DefaultOrder(), Site);
}

template <class Data, class... Traits, class Compare>
kokkos_clang::IfSortable<View<Data, Traits...>>
sort(const OpenMP &Space, const View<Data, Traits...> &Keys,
     const Compare &Less,
     kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortKeys(Space, Keys, Less, Site);
}

// Kokkos' forms without a space would reach the two above, but between fences
// and without the user's source line.

template <class Key, class... Traits>
kokkos_clang::IfSortableOnOpenMP<View<Key *, Traits...>>
sort(const View<Key *, Traits...> &Keys,
     kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortKeys(OpenMP(), Keys, kokkos_clang::DefaultOrder(), Site);
}

template <class Key, class... Traits, class Compare>
kokkos_clang::IfSortableOnOpenMP<View<Key *, Traits...>>
sort(const View<Key *, Traits...> &Keys, const Compare &Less,
     kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortKeys(OpenMP(), Keys, Less, Site);
}

namespace Experimental {

template <class Data, class... Traits, class ValueData, class... ValueTraits>
kokkos_clang::IfSortable<View<Data, Traits...>, View<ValueData, ValueTraits...>>
sort_by_key(const OpenMP &Space, const View<Data, Traits...> &Keys,
            const View<ValueData, ValueTraits...> &Values,
            kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortPairs(Space, Keys, Values, kokkos_clang::DefaultOrder(),
                          Site);
}

template <class Data, class... Traits, class ValueData, class... ValueTraits,
          class Compare>
kokkos_clang::IfSortable<View<Data, Traits...>, View<ValueData, ValueTraits...>>
sort_by_key(const OpenMP &Space, const View<Data, Traits...> &Keys,
            const View<ValueData, ValueTraits...> &Values, const Compare &Less,
            kokkos_clang::CallSite Site = kokkos_clang::CallSite::here()) {
  kokkos_clang::sortPairs(Space, Keys, Values, Less, Site);
}

} // namespace Experimental
} // namespace Kokkos
