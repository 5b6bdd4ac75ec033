// Every kind of number sorts on the device, up and down.
// device: Kokkos::sort
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

template <class Real> void check_reals() {
  using Limits = std::numeric_limits<Real>;
  const auto keys = generated<Real>(
      500, [] { return static_cast<long>(random_bits()) * 0x1p-50; });
  int next = 0;
  for (Real special : {Real(0), Limits::infinity(), Limits::max(),
                       Limits::min(), Limits::denorm_min()}) {
    keys(next++) = special;
    keys(next++) = -special;
  }
  check_sort(keys, std::greater<>());
  check_sort(keys);
  int negative_zeros = 0;
  for (Real key : elements(keys))
    negative_zeros += key == 0 && std::signbit(key);
  expect_equal("negative zeros", negative_zeros, 1);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check_sort(generated<bool>(500, [] { return random_bits() % 2; }));
  check_sort(random_view<signed char>(500));
  check_sort(random_view<unsigned char>(500), std::greater<>());
  check_sort(random_view<short>(500));
  check_sort(random_view<int>(500), std::greater<int>());
  check_sort(random_view<unsigned>(500), std::less<>());
  check_sort(random_view<long>(500));
  check_sort(random_view<unsigned long>(500));
  check_reals<float>();
  check_reals<double>();
}
