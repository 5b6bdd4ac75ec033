// Scans of any value type keep their order, at sizes around each level of the
// device's tree.
// device: narrow affine wide into_view
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

/// x -> scale * x + shift. Composing these does not commute.
struct Map {
  unsigned scale = 1, shift = 0;
};

struct Compose {
  using value_type = Map;
  Kokkos::View<unsigned *> applied;
  void init(Map &m) const { m = {}; }
  void join(Map &first, const Map &then) const {
    first = {then.scale * first.scale, then.scale * first.shift + then.shift};
  }
  void operator()(int i, Map &m, bool final) const {
    join(m, {3, unsigned(i)});
    if (final)
      applied(i) = m.scale + m.shift;
  }
};

struct Wide {
  long each[9] = {};
  Wide &operator+=(const Wide &other) {
    for (int k = 0; k < 9; ++k)
      each[k] += other.each[k];
    return *this;
  }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (const int n : {0, 1, 255, 2048, 2049, 4097, 65536, 67585, 270000}) {
    const Kokkos::View<unsigned *> out("out", n);
    const Kokkos::RangePolicy<> from_five(5, n + 5);
    unsigned char total = 9;
    Kokkos::parallel_scan(
        "narrow", from_five,
        [=](int i, unsigned char &s, bool final) {
          if (final)
            out(i - 5) = s;
          ++s;
        },
        total);
    expect_equal("narrow total", total, n % 256, n);
    for (int i = 0; i < n; ++i)
      expect_equal("narrow", out(i), i % 256u, i);

    Kokkos::parallel_scan("affine", n, Compose{out});
    for (unsigned i = 0, x = 1; i < unsigned(n); ++i)
      expect_equal("affine", out(i), x = 3 * x + i, i);

    Wide all;
    Kokkos::parallel_scan(
        "wide", n,
        [=](int i, Wide &w, bool final) {
          if (final)
            out(i) = w.each[8];
          w.each[0] += 1;
          w.each[8] += 2;
        },
        all);
    expect_equal("wide total", all.each[0], n);
    for (int i = 0; i < n; ++i)
      expect_equal("wide", out(i), 2u * i, i);

    const Kokkos::View<double> sum("sum");
    Kokkos::parallel_scan(
        "into_view", n, [](int, double &s, bool) { s += 0.5; }, sum);
    expect_equal("total in a View", sum(), 0.5 * n);
  }
}
