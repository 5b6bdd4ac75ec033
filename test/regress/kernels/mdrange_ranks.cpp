// Every rank, direction, index type and tile visits each cell once.
// device: visit count tagged
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

template <class Policy> void check(const Policy &policy) {
  constexpr int rank = Policy::rank;
  const auto lower = policy.m_lower;
  const auto upper = policy.m_upper;
  long cells = 1;
  for (int d = 0; d < rank; ++d)
    cells *= upper[d] - lower[d];
  const auto flatten = [=](auto... index) {
    long place = 0;
    int d = 0;
    ((place = place * (upper[d] - lower[d]) + (index - lower[d]), ++d), ...);
    return place;
  };
  Kokkos::View<int *> visits("visits", cells);
  Kokkos::parallel_for("visit", policy,
                       [=](auto... index) { ++visits(flatten(index...)); });
  for (long cell = 0; cell < cells; ++cell)
    expect_equal("visits", visits(cell), 1, cell);
}

struct Tag {};
struct Tagged {
  void operator()(Tag, unsigned i, unsigned j, long &sum) const {
    sum += 100 * i + j;
  }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  using Kokkos::IndexType, Kokkos::MDRangePolicy, Kokkos::Rank;
  constexpr auto left = Kokkos::Iterate::Left;
  check(MDRangePolicy<Rank<2>, IndexType<int>>({-3, 1}, {40, 2}));
  check(MDRangePolicy<Rank<3, left, left>>({0, 2, 1}, {9, 13, 7}, {4, 3, 5}));
  check(MDRangePolicy<Rank<4>, Kokkos::Schedule<Kokkos::Dynamic>>(
      {0, 0, 0, 0}, {3, 1, 5, 33}));
  check(MDRangePolicy<Rank<5>, IndexType<unsigned>>({1, 0, 1, 0, 1},
                                                    {4, 3, 5, 2, 8}));
  check(MDRangePolicy<Rank<6>, IndexType<long>>(
      {0, 1L << 40, 0, 0, -5, 0}, {2, (1L << 40) + 3, 4, 3, 2, 5}));
  check(MDRangePolicy<Rank<2>>({0, 0}, {7, 0}));

  long cells = 0;
  Kokkos::parallel_reduce(
      "count", MDRangePolicy<Rank<3, left, left>>({0, 0, 0}, {31, 67, 129}),
      [](int, int, int, long &sum) { ++sum; }, cells);
  expect_equal("cells", cells, 31 * 67 * 129);
  long sum = 0;
  Kokkos::parallel_reduce("tagged", MDRangePolicy<Rank<2>, Tag>({0, 0}, {3, 2}),
                          Tagged(), sum);
  expect_equal("tagged sum", sum, 603);
}
