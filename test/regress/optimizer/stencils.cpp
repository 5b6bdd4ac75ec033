// A neighbour's value is recomputed, and an array that is read as it is
// overwritten moves to other storage, its border with it.
// device: flux difference rate update halo jacobi
// versions: flux+difference rate+update jacobi
// apart: update+halo=other-range
// RUN: %cxx -O2 %s -o %t && %run-case %s %t --seeds 2
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1500;
  const Plane q = wavy(Plane("q", n, 2));
  repeat([&] {
    const Plane flux("flux", n, 2);
    Kokkos::parallel_for("flux", n, [=](int i) {
      flux(i, 0) = q(i, 1);
      flux(i, 1) = q(i, 1) * q(i, 0);
    });
    Kokkos::parallel_for("difference", n, [=](int i) {
      const int left = i > 0 ? i - 1 : n - 1;
      for (int v = 0; v < 2; ++v)
        q(i, v) -= 0.01 * (flux(i, v) - flux(left, v));
    });
  });

  const int edge = 40;
  const Plane u = wavy(Plane("u", edge + 2, edge + 2)),
              other = wavy(Plane("other", edge + 2, edge + 2));
  const Square inside({1, 1}, {edge + 1, edge + 1});
  repeat([&] {
    Kokkos::parallel_for("rate", inside, [=](int i, int j) {
      other(i, j) =
          u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j);
    });
    Kokkos::parallel_for("update", inside,
                         [=](int i, int j) { u(i, j) += 0.1 * other(i, j); });
    Kokkos::parallel_for("halo", edge, [=](int i) { u(i, 0) += u(i, edge); });
  });
  show(q, u, other);

  // The copies exchange storage, but for the last.
  repeat([&] {
    for (int sweep = 0; sweep < 3; ++sweep) {
      Kokkos::parallel_for("jacobi", inside, [=](int i, int j) {
        other(i, j) = (u(i - 1, j) + u(i, j + 1)) / 2;
      });
      Kokkos::deep_copy(u, other);
    }
    other(0, 3) += 1;
  });
  show(u, other);
}
