// A work tag selects the operator, and a functor's own init, join and final are used, final exactly once.
// device: fill negate span
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

struct Fill {};
struct Negate {};

struct Writer {
  Kokkos::View<int *> a;
  KOKKOS_FUNCTION void operator()(Fill, int i) const {
    a(i) = 20 + i * 13 % 701;
  }
  KOKKOS_FUNCTION void operator()(Negate, int i) const { a(i) = -a(i); }
};

struct Span {
  struct value_type {
    int low, high;
  };
  Kokkos::View<const int *> a;
  int margin;
  KOKKOS_FUNCTION void init(value_type &v) const { v = {1000000, -1000000}; }
  KOKKOS_FUNCTION void operator()(int i, value_type &v) const {
    join(v, {a(i), a(i)});
  }
  KOKKOS_FUNCTION void join(value_type &v, const value_type &other) const {
    v = {Kokkos::min(v.low, other.low), Kokkos::max(v.high, other.high)};
  }
  KOKKOS_FUNCTION void final(value_type &v) const {
    v = {v.low - margin, v.high + margin};
  }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 8000;
  const Writer writer{Kokkos::View<int *>("a", n)};
  Kokkos::parallel_for("fill", Kokkos::RangePolicy<Fill>(0, n), writer);
  Kokkos::parallel_for("negate", Kokkos::RangePolicy<Negate>(0, n), writer);

  Span::value_type span{};
  Kokkos::parallel_reduce("span", n, Span{writer.a, 3}, span);
  expect_equal("low end", span.low, -720 - 3);
  expect_equal("high end", span.high, -20 + 3);
  for (int i = 0; i < n; ++i)
    expect_equal("a", writer.a(i), -(20 + i * 13 % 701), i);
}
