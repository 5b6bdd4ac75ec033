// Each atomic operation counts every contended update.
// device: arithmetic bitwise
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

constexpr int n = 3000;

template <class T> void check() {
  const Kokkos::View<T[8]> v("v");
  v(1) = v(2) = 100;
  v(4) = 1;
  Kokkos::parallel_for("arithmetic", n, [=](int i) {
    const T rare = i % 30 == 0;
    Kokkos::atomic_add(&v(0), rare);
    Kokkos::atomic_sub(&v(1), rare);
    Kokkos::atomic_min(&v(2), T(5 + i % 50));
    Kokkos::atomic_max(&v(3), T(i % 50));
    Kokkos::atomic_mul(&v(4), T(i % 500 ? 1 : 2));
    if (Kokkos::atomic_compare_exchange(&v(5), T(0), T(9)) == 0)
      Kokkos::atomic_inc(&v(6));
    if (Kokkos::atomic_exchange(&v(7), T(3)) == 0)
      Kokkos::atomic_inc(&v(6));
  });
  const T want[] = {100, 0, 5, 49, 64, 9, 2, 3};
  for (int k = 0; k < 8; ++k)
    expect_equal("result", v(k), want[k], k);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<signed char>();
  check<unsigned short>();
  check<int>();
  check<unsigned long>();
  check<float>();
  check<double>();

  const Kokkos::View<unsigned[4]> bits("bits");
  const Kokkos::View<unsigned[4], Kokkos::MemoryTraits<Kokkos::Atomic>> atomic =
      bits;
  bits(1) = ~0u;
  Kokkos::parallel_for("bitwise", n + 1, [=](int i) {
    Kokkos::atomic_or(&bits(0), 1u << i % 20);
    Kokkos::atomic_and(&bits(1), ~(1u << i % 20));
    Kokkos::atomic_xor(&bits(2), 5u);
    atomic(3) += 2;
  });
  expect_equal("or", bits(0), 0xFFFFFu);
  expect_equal("and", bits(1), 0xFFF00000u);
  expect_equal("xor", bits(2), 5u);
  expect_equal("trait", bits(3), 2u * n + 2);
}
