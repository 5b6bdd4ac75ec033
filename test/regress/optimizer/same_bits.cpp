// Where the optimiser could change bits that no order of atomics accounts for.
// REQUIRES: cuda-toolkit
// versions: set+math equal_terms
// apart: left+right=dependence
// RUN: %cxx -O2 -fno-math-errno %s -o %t && %run-case %s %t
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 5000;
  const Vector x = wavy(Vector("x", n)), known("known", n);
  const Plane y("y", n, 10);
  for (const int p : {2, 3, 7}) {
    repeat([&] {
      Kokkos::parallel_for("set", n, [=](int i) { known(i) = 0.7; });
      Kokkos::parallel_for("math", n, [=](int i) {
        y(i, 0) = std::pow(x(i), p);
        y(i, 1) = std::pow(x(i), 1.0 / p);
        y(i, 2) = std::pow(1.1, 1.0 / p);
        y(i, 3) = std::exp(-1.0 / p);
        y(i, 4) = std::sin(known(i));
        y(i, 5) = std::log(known(i) * p);
        y(i, 6) = std::exp(1.3F / static_cast<float>(p));
        y(i, 7) = std::pow(1.3F, 1.0F / static_cast<float>(p));
        y(i, 8) = std::tanh(static_cast<float>(known(i)));
        y(i, 9) = std::fmod(x(i), 1.0 / p);
      });
    });
    show(y);
  }

  const Vector faces("faces", n + 1), bins("bins", 4);
  repeat([&] {
    Kokkos::parallel_for("left", n,
                         [=](int i) { Kokkos::atomic_add(&faces(i), x(i)); });
    Kokkos::parallel_for("right", n, [=](int i) {
      Kokkos::atomic_add(&faces(i + 1), x(i) / 3);
    });
  });
  repeat([&] {
    Kokkos::parallel_for("equal_terms", n, [=](int i) {
      Kokkos::atomic_add(&bins(i % 4), 1.0 / n);
    });
  });
  show(faces, bins);
}
