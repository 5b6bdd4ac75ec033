// Math gives the same bits on vectors as at the ends of a row, and stays in range.
// pool: waves
// RUN: %cxx -O2 %s -o %t && %run-case --targets cpu %s %t
// RUN: llvm-nm %t | grep _ZGVdN4v_exp
#include "check.hpp"
#include "loops.hpp"

template <class T> void check(double tolerance) {
  const int n = 5003;
  const Kokkos::View<T *> x("x", n), y("y", n), c("c", n), same("same", n);
  for (int i = 0; i < n; ++i)
    x(i) = static_cast<T>(i % 2 ? i * 1e-11 : i * 0.01);
  auto wave = [](T at) {
    return at > 1 ? std::log(at) + std::exp(-at * at) : std::sin(at);
  };
  const T fixed = x(n - 1);
  repeat([&] {
    Kokkos::parallel_for("waves", n, [=](int i) {
      y(i) = wave(x(i));
      c(i) = std::cos(x(i));
      same(i) = std::exp(fixed + x(i) * 0);
    });
  });
  for (int i = 0; i < n; ++i) {
    expect_near("y", y(i), wave(x(i)), tolerance, i);
    expect_equal("in range", std::abs(c(i)) <= 1, true, i);
    expect_equal("same", same(i), same(0), i);
  }
  show(y, c);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<double>(1e-14);
  check<float>(1e-5);
}
