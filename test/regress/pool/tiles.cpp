// Chains of stencils run tile by tile, and give what plain loops give with any number of threads.
// pool: spread gather blur settle+largest
// tiled: 300..1000
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: %on-pool OMP_NUM_THREADS=1 %t
// RUN: %on-pool OMP_NUM_THREADS=3 %t
// RUN: %on-pool OMP_NUM_THREADS=64 %t
// RUN: %on-pool OMP_NUM_THREADS=5 OMP_THREAD_LIMIT=3 %t
#include "check.hpp"
#include "loops.hpp"

#include <vector>

using Words = Kokkos::View<unsigned *>;
using Cube = Kokkos::View<unsigned ***>;
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;

struct AsKernel {
  template <class Body>
  void operator()(const char *label, int begin, int end,
                  const Body &body) const {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<>(begin, end), body);
  }
};

struct AsLoop {
  template <class Body>
  void operator()(const char *, int begin, int end, const Body &body) const {
    for (int i = begin; i < end; ++i)
      body(i);
  }
};

template <class Run> Words line(const Run &run) {
  const int n = 150001;
  const Words a("a", n), b("b", n);
  for (int i = 0; i < n; ++i)
    a(i) = i * 2654435761U;
  repeat([&] {
    for (int sweep = 0; sweep < 12; ++sweep) {
      run("spread", 3, n - 40, [=](int i) { b(i) = a(i - 3) + 3 * a(i + 40); });
      run("gather", 1, n, [=](int i) { a(i) += b(i - 1) ^ b(i); });
    }
  });
  return a;
}

void cube() {
  const int n = 70, m = 30;
  const Cube u("u", n, m, m), rate("rate", n, m, m), want("want", n, m, m),
      work("work", n, m, m);
  for (size_t i = 0; i < u.size(); ++i)
    u.data()[i] = want.data()[i] = i * 40503U;
  const Box inside({1, 1, 1}, {n - 1, m - 1, m - 1});
  auto blur = [](const Cube &v, int i, int j, int k) {
    return v(i - 1, j, k) + v(i + 1, j + 1, k) + v(i, j - 1, k + 1);
  };
  auto each_inside = [&](const auto &body) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < m - 1; ++j)
        for (int k = 1; k < m - 1; ++k)
          body(i, j, k);
  };
  repeat([&] {
    Kokkos::parallel_for("blur", inside, [=](int i, int j, int k) {
      rate(i, j, k) = blur(u, i, j, k);
    });
    Kokkos::parallel_for("settle", inside, [=](int i, int j, int k) {
      u(i, j, k) += rate(i, j, k);
    });
    unsigned largest = 0, expected = 0;
    Kokkos::parallel_reduce(
        "largest", inside,
        [=](int i, int j, int k, unsigned &most) {
          most = std::max(most, u(i, j, k));
        },
        Kokkos::Max<unsigned>(largest));
    each_inside(
        [&](int i, int j, int k) { work(i, j, k) = blur(want, i, j, k); });
    each_inside([&](int i, int j, int k) {
      expected = std::max(expected, want(i, j, k) += work(i, j, k));
    });
    expect_equal("largest", largest, expected);
  });
  for (size_t i = 0; i < u.size(); ++i)
    expect_equal("u", u.data()[i], want.data()[i], static_cast<long>(i));
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Words got = line(AsKernel()), want = line(AsLoop());
  for (int i = 0; i < got.extent_int(0); ++i)
    expect_equal("line", got(i), want(i), i);
  cube();
}
