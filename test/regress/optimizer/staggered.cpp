// Kernels whose boxes nearly agree run as one over the box around them, and a
// wide cell stays in registers.
// versions: hx+hy+ez moments+relax some spread+total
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

  // Wide cells are stored by whole warps, but only where the program stores.
  const Kokkos::View<float **[12]> wide("wide", n, n + 1);
  int phase = 0;
  repeat([&] {
    const double level = 1 + 0.1 * ++phase;
    Kokkos::parallel_for("some", Square({1, 0}, {n, n}), [=](int i, int j) {
      for (int q = 0; q < 11; ++q)
        if (f(i + j, q) > level / 4)
          wide(i, j, q) = static_cast<float>(level + q);
    });
  });
  repeat([&] {
    Kokkos::parallel_for("spread", 499, [=](int i) {
      for (int q = 2; q < 9; ++q)
        f(i, q) = f(i, q + 1) + mass(i);
    });
    double sum = 0;
    Kokkos::parallel_reduce(
        "total", 499, [=](int i, double &s) { s += f(i, 4); }, sum);
    std::printf("%a\n", sum);
  });
  show(f, wide);
}
