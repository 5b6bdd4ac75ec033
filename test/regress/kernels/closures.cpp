// Closures of any size, and what they refer to, reach the device as they were
// at the launch.
// device: huge this reference global table local_pointers subviews
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
// RUN: %cxx -O0 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

using Vector = Kokkos::View<double *>;
constexpr int n = 1000;
double weights[4] = {1, 2, 3, 4};
constexpr double primes[] = {2, 3, 5, 7, 11};

struct Solver {
  Vector u{"u", n};
  double coefficients[3] = {10, 20, 30};
  int shift = 0;
  void step() {
    Kokkos::parallel_for(
        "this", n, [this](int i) { u(i) += coefficients[i % 3] + shift; });
  }
};

double twice(double x) { return 2 * x; }

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Vector a("a", n), b("b", n);

  Kokkos::Array<double, 20000> big;
  for (int round = 0; round < 3; ++round) {
    for (int k = 0; k < 20000; ++k)
      big[k] = k + round;
    Kokkos::parallel_for("huge", n, [=](int i) { a(i) += big[20 * i]; });
  }
  for (int i = 0; i < n; ++i)
    expect_equal("huge", a(i), 60 * i + 3, i);

  Solver solver;
  for (; solver.shift < 2; ++solver.shift)
    solver.step();
  for (int i = 0; i < n; ++i)
    expect_equal("this", solver.u(i), 20 * (i % 3 + 1) + 1, i);

  double limit = 500;
  Kokkos::parallel_for(
      "reference", n, [&](int i) { a(i) = twice(std::min<double>(i, limit)); });
  limit = 0;
  Kokkos::parallel_for("global", n, [=](int i) { a(i) += weights[i % 4]; });
  weights[1] = 0;
  Kokkos::parallel_for("table", n, [=](int i) { a(i) += primes[i % 5]; });
  for (int i = 0; i < n; ++i)
    expect_equal("a", a(i), 2 * std::min(i, 500) + i % 4 + 1 + primes[i % 5],
                 i);

  Kokkos::deep_copy(a, 0);
  Kokkos::parallel_for("local_pointers", n, [=](int i) {
    double *const choices[] = {a.data(), b.data(), a.data()};
    choices[i % 3][i] = 1;
  });
  for (int i = 0; i < n; ++i)
    expect_equal("chosen", a(i) + 2 * b(i), i % 3 == 1 ? 2 : 1, i);

  const Kokkos::View<double **> m("m", 40, 25);
  Kokkos::parallel_for("subviews", 40, [=](int i) {
    const auto row = Kokkos::subview(m, i, Kokkos::ALL);
    for (size_t j = 0; j < row.size(); ++j)
      row(j) = i + 100.0 * j;
  });
  expect_equal("subview", m(39, 24), 2439);
  expect_equal("references", m.use_count(), 1);
}
