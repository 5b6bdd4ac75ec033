// fill_random is uniform and repeats for a seed, and its pool moves no data.
// device: Kokkos::fill_random
// uploaded: 0..32768
// downloaded: 0..16384
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Random.hpp>

#include "check.hpp"

constexpr int n = 100000;

template <class Term> double mean(Term term) {
  double sum = 0;
  Kokkos::parallel_reduce(n, [=](int i, double &s) { s += term(i); }, sum);
  return sum / n;
}

template <class Pool> void check() {
  const Kokkos::View<double *> a("a", n), b("b", n);
  const Pool pool(5);
  Kokkos::fill_random(a, pool, -1, 1);
  Kokkos::fill_random(b, Pool(5), -1, 1);
  expect_equal("same", mean([=](int i) { return a(i) == b(i); }), 1);
  expect_near("mean", mean([=](int i) { return a(i); }), 0, 0.01);
  for (const int lag : {0, 1, 2, 128})
    expect_near("correlation",
                mean([=](int i) { return 3 * a(i) * a((i + lag) % n); }),
                lag == 0, 0.02, lag);
  Kokkos::fill_random(b, pool, -1, 1);
  expect_near("next", mean([=](int i) { return 3 * a(i) * b(i); }), 0, 0.02);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<Kokkos::Random_XorShift64_Pool<>>();
  check<Kokkos::Random_XorShift1024_Pool<>>();
}
