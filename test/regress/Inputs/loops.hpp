// What the optimiser's tests share. They print their bits, and are run with the
// optimiser off and on.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <string_view>

using Vector = Kokkos::View<double *>;
using Plane = Kokkos::View<double **>;
using Square = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

template <class View> View wavy(View v) {
  for (size_t i = 0; i < v.span(); ++i)
    v.data()[i] = 1.5 + std::sin(0.37 * static_cast<double>(i));
  return v;
}

template <class... Views> void show(const Views &...each) {
  (std::printf("%zx\n", std::hash<std::string_view>()(
                            {reinterpret_cast<const char *>(each.data()),
                             each.span() * sizeof(*each.data())})),
   ...);
}

template <class Step> void repeat(const Step &step) {
  for (int round = 0; round < 12; ++round) {
    step();
    Kokkos::fence();
  }
}
