// Kernels whose boxes nearly agree run as one over the box around them, and a
// wide cell stays in registers.
// versions: hx+hy+ez moments+relax
// RUN: %cxx -O2 %s -o %t && %run-case %s %t --seeds 2
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 37;
  const Plane ez = wavy(Plane("ez", n, n)), old("old", n, n),
              hx("hx", n, n - 1), hy("hy", n - 1, n);
  repeat([&] {
    Kokkos::deep_copy(old, ez);
    Kokkos::parallel_for("hx", Square({0, 0}, {n, n - 1}), [=](int i, int j) {
      hx(i, j) -= 0.5 * (ez(i, j + 1) - ez(i, j));
    });
    Kokkos::parallel_for("hy", Square({0, 0}, {n - 1, n}), [=](int i, int j) {
      hy(i, j) += 0.5 * (ez(i + 1, j) - ez(i, j));
    });
    Kokkos::parallel_for(
        "ez", Square({1, 1}, {n - 1, n - 1}), [=](int i, int j) {
          ez(i, j) = old(i, j) +
                     0.5 * (hy(i, j) - hy(i - 1, j) - hx(i, j) + hx(i, j - 1));
        });
  });
  show(ez, old, hx, hy);

  const Plane f = wavy(Plane("f", 500, 19));
  const Vector mass("mass", 500);
  repeat([&] {
    Kokkos::parallel_for("moments", 500,
                         [=](int i) { mass(i) = f(i, 0) + f(i, 18); });
    Kokkos::parallel_for("relax", Kokkos::RangePolicy<>(3, 500), [=](int i) {
      for (int q = 0; q < 19; ++q)
        f(i, q) += 0.1 * (mass(i) / 3 - f(i, q));
    });
  });
  show(f, mass);
}
