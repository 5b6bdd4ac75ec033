// States that the program picks by index give the numbers of stock Kokkos, on
// the device and then on the host.
// device: draw
// RUN: %cxx -O2 %s -o %t && %run-case --print %s %t > %t.ours
// RUN: %cxx -O2 -fkokkos-targets=none %s -o %t.stock && %t.stock > %t.want
// RUN: uniq %t.ours | diff - %t.want
#include <Kokkos_Random.hpp>
#include <iostream>

template <class Pool> void print_draws() {
  const int n = 1000;
#if KOKKOS_VERSION >= 50000
  const Pool pool(7, n);
#else
  Pool pool;
  pool.init(7, n);
#endif
  for (int launch = 0; launch < 2; ++launch) {
    std::uint64_t sum = 0;
    Kokkos::parallel_reduce(
        "draw", n,
        [=](int i, std::uint64_t &s) {
          auto generator = pool.get_state(i);
          s += generator.urand64();
          pool.free_state(generator);
        },
        sum);
    std::cout << sum << ' ';
  }
  std::cout << pool.get_state().urand64() << ' ';
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  print_draws<Kokkos::Random_XorShift64_Pool<>>();
  print_draws<Kokkos::Random_XorShift1024_Pool<>>();
  std::cout << '\n';
}
