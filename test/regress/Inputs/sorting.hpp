// What the tests of sorting share.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "check.hpp"

inline std::mt19937_64 random_bits(2026);

template <class T, class Generator>
Kokkos::View<T *> generated(int n, Generator next) {
  const Kokkos::View<T *> view("generated", n);
  for (int i = 0; i < n; ++i)
    view(i) = static_cast<T>(next());
  return view;
}

template <class T> Kokkos::View<T *> random_view(int n) {
  return generated<T>(n, std::ref(random_bits));
}

template <class View> auto elements(const View &view) {
  std::vector<typename View::value_type> all(view.extent(0));
  for (size_t i = 0; i < all.size(); ++i)
    all[i] = view(i);
  return all;
}

template <class View, class T>
void expect_elements(const char *what, const View &got,
                     const std::vector<T> &want) {
  for (size_t i = 0; i < want.size(); ++i)
    expect_equal(what, got(i) == want[i], true, i);
}

template <class View, class... Compare>
void check_sort(const View &keys, Compare... less) {
  auto want = elements(keys);
  std::sort(want.begin(), want.end(), less...);
  Kokkos::sort(keys, less...);
  expect_elements("key", keys, want);
}

// Equal keys must have equal values: their order is not specified.
template <class Keys, class Values, class ValueOf, class... Compare>
void check_sort_by_key(const Keys &keys, const Values &values, ValueOf value_of,
                       Compare... less) {
  for (size_t i = 0; i < keys.extent(0); ++i)
    values(i) = value_of(keys(i));
  auto want = elements(keys);
  std::sort(want.begin(), want.end(), less...);
  Kokkos::Experimental::sort_by_key(Kokkos::OpenMP(), keys, values, less...);
  expect_elements("key", keys, want);
  for (size_t i = 0; i < want.size(); ++i)
    expect_equal("value", values(i) == value_of(want[i]), true, i);
}
