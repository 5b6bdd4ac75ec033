// No two threads, calls, launches or seeds of a pool share a stream.
// device: draw
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Random.hpp>
#include <algorithm>

#include "check.hpp"

template <class Pool> void check(int n) {
  const Kokkos::View<std::uint64_t *[3][4]> drawn("drawn", n);
  const Pool one(1), two(2);
  for (int launch = 0; launch < 3; ++launch) {
    const Pool pool = launch < 2 ? one : two;
    Kokkos::parallel_for("draw", n, [=](int i) {
      for (int call = 0; call < 2; ++call) {
        typename Pool::generator_type generator = pool.get_state();
        drawn(i, launch, 2 * call) = generator.urand64();
        drawn(i, launch, 2 * call + 1) = generator.urand64();
        pool.free_state(generator);
      }
    });
  }
  std::uint64_t *first = drawn.data(), *last = first + drawn.size();
  std::sort(first, last);
  expect_equal("distinct", std::unique(first, last) - first, last - first);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  // More threads than the pool has counters.
  check<Kokkos::Random_XorShift64_Pool<>>(270000);
  check<Kokkos::Random_XorShift1024_Pool<Kokkos::HostSpace>>(5000);
#if KOKKOS_VERSION >= 50200
  check<Kokkos::Random_SFC64_Pool<Kokkos::OpenMP::device_type>>(5000);
#endif
}
