// A ScatterView of a type that has no atomics keeps a copy for each thread.
// host: scatter=thread-id
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_ScatterView.hpp>

#include "check.hpp"

struct Tally {
  int count = 0;
  void operator+=(const Tally &other) { count += other.count; }
};

template <> struct Kokkos::reduction_identity<Tally> {
  static Tally sum() { return {}; }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  Kokkos::View<Tally *> v("v", 1);
  const Kokkos::Experimental::ScatterView<Tally *> scatter(v);
  Kokkos::parallel_for("scatter", 50000,
                       [=](int) { scatter.access()(0) += Tally{1}; });
  Kokkos::Experimental::contribute(v, scatter);
  expect_equal("count", v(0).count, 50000);
}
