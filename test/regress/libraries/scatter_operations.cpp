// Every operation, layout and kind of ScatterView counts each contribution.
// device: scatter
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_ScatterView.hpp>

#include "check.hpp"

using namespace Kokkos::Experimental;

template <class T, class Op, class Layout = Kokkos::LayoutRight,
          class Duplication = ScatterDuplicated,
          class Contribution = ScatterNonAtomic, class Update>
void check(T start, T want, Update update) {
  Kokkos::View<T **, Layout> v("v", 3, 2);
  Kokkos::deep_copy(v, start);
  const auto scatter = create_scatter_view<Op, Duplication, Contribution>(v);
  Kokkos::parallel_for("scatter", 3000, [=](int i) {
    auto access = scatter.access();
    update(access(i % 3, 1), i / 3);
  });
  contribute(v, scatter);
  for (int k = 0; k < 3; ++k) {
    expect_equal("untouched", v(k, 0) == start, true, k);
    expect_equal("updated", v(k, 1) == want, true, k);
  }
}

template <class T, class... Kind> void check_operations() {
  check<T, ScatterSum, Kind...>(7, 2007, [](auto &&cell, int) {
    cell += 3;
    cell -= 2;
    ++cell;
  });
  check<T, ScatterProd, Kind...>(
      3, 96, [](auto &&cell, int i) { cell *= i % 200 ? 1 : 2; });
  check<T, ScatterMin, Kind...>(7, -999,
                                [](auto &&cell, int i) { cell.update(-i); });
  check<T, ScatterMax, Kind...>(7, 999,
                                [](auto &&cell, int i) { cell.update(i); });
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check_operations<double>();
  check_operations<int, Kokkos::LayoutLeft, ScatterDuplicated, ScatterAtomic>();
  check_operations<float, Kokkos::LayoutRight, ScatterNonDuplicated,
                   ScatterAtomic>();
  using Complex = Kokkos::complex<double>;
  check<Complex, ScatterSum>({1, 1}, {1001, 2001},
                             [](auto &&cell, int) { cell += Complex(1, 2); });
}
