// An index may reach any array of a captured object, whatever LLVM has folded into it.
// device: chosen chosen_by_reference from_one large_owner
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <array>

using Values = Kokkos::View<double *>;
constexpr int n = 256;

struct Tables {
  double low[4] = {1, 2, 3, 4};
  double high[4] = {10, 20, 30, 40};
};

template <class Derived> struct Base {
  void fill(const Values &out) const {
    Kokkos::parallel_for("derived", n, [this, out](int i) {
      out(i) = static_cast<const Derived *>(this)->at(i);
    });
  }

private:
  Base() = default;
  friend Derived;
};

struct Walks : Base<Walks> {
  double at(int i) const {
    const double *next = terms;
    double sum = 0;
    for (int k = 0; k < count; ++k)
      sum = sum * (i % 3) + *next++;
    return sum;
  }
  double terms[5] = {1, 2, 3, 4, 5};
  int count = 5;
};

struct Copies : Base<Copies> {
  double at(int i) const {
    auto copy = terms;
    copy[i % 6] += 1;
    return copy[i / 6 % 6];
  }
  std::array<double, 6> terms{1, 2, 3, 4, 5, 6};
};

struct Lattice {
  struct Site {
    double value[2];
  };
  void fill(const Values &out) const {
    Kokkos::parallel_for("large_owner", n,
                         [this, out](int i) { out(i) = scale * i; });
  }
  double scale = 3;
  Site sites[32][32][32][32];
};

template <class Function>
static void expect_all(const char *what, const Values &out, Function want) {
  Kokkos::fence();
  for (int i = 0; i < n; ++i)
    expect_equal(what, out(i), want(i), i);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Values out("out", n);
  Tables tables;
  tables.low[0] = argc;
  const auto choose = [=](int i) {
    return (i & 8 ? +tables.low : +tables.high)[i % 4];
  };
  Kokkos::parallel_for("chosen", n, [=](int i) { out(i) = choose(i); });
  expect_all("chosen", out, choose);

  Kokkos::parallel_for("chosen_by_reference", n, [&](int i) {
    out(i) = -(i & 8 ? +tables.low : +tables.high)[i % 4];
  });
  expect_all("chosen_by_reference", out, [&](int i) { return -choose(i); });

  const Kokkos::View<long *> place("place", n);
  for (int i = 0; i < n; ++i)
    place(i) = 1 + i % 4;
  Kokkos::parallel_for("from_one", n,
                       [=](int i) { out(i) = tables.high[place(i) - 1]; });
  expect_all("from_one", out, [&](int i) { return tables.high[i % 4]; });

  const Walks walks;
  walks.fill(out);
  expect_all("walks", out, [&](int i) { return walks.at(i); });
  const Copies copies;
  copies.fill(out);
  expect_all("copies", out, [&](int i) { return copies.at(i); });

  std::make_unique<Lattice>()->fill(out);
  expect_all("large_owner", out, [](int i) { return 3.0 * i; });
}
