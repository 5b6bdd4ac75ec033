// Values of any size follow their keys.
// device: Kokkos::sort_by_key
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

#include <array>

template <class Key, class ValueOf> void check(int n, ValueOf value_of) {
  const Kokkos::View<decltype(value_of(Key())) *> values("values", n);
  check_sort_by_key(random_view<Key>(n), values, value_of);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<int>(11000, [](int key) { return key / 3; });
  check<char>(5000, [](char key) { return key * 0.5; });
  check<long>(5000, [](long key) { return std::array{key, ~key, key / 2}; });
  check<short>(500, [](char key) { return std::array<char, 3>{key, 1, key}; });
}
