// Resetting, resizing and contributing a ScatterView move no data.
// device: scatter
// uploaded: 0..16384
// downloaded: 0..16384
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_ScatterView.hpp>

#include "check.hpp"

using Scatter = Kokkos::Experimental::ScatterView<long *>;

void add_one(const Scatter &scatter, int bins) {
  Kokkos::parallel_for("scatter", bins,
                       [=](int i) { scatter.access()(bins - 1 - i)++; });
}

template <class View> long sum(const View &v) {
  long total = 0;
  Kokkos::parallel_reduce(v.size(), [=](int i, long &s) { s += v(i); }, total);
  return total;
}

long contribution(const Scatter &scatter, int bins) {
  Kokkos::View<long *> v("v", bins);
  Kokkos::Experimental::contribute(v, scatter);
  return sum(v);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 20000;
  Scatter scatter("scatter", n);
  add_one(scatter, n);
  scatter.reset();
  add_one(scatter, n);
  expect_equal("reset", contribution(scatter, n), n);

  Kokkos::resize(scatter, 2 * n);
  add_one(scatter, 2 * n);
  expect_equal("resize", contribution(scatter, 2 * n), 3 * n);

  Kokkos::realloc(scatter, n);
  auto first = scatter.subview();
  for (int round = 1; round <= 2; ++round) {
    add_one(scatter, n);
    Kokkos::Experimental::contribute(first, scatter);
    scatter.reset_except(first);
    expect_equal("subview", sum(first), round * n);
  }
}
