// Kernels over one range run as one, into a reduction or a scan.
// device: scale shift sum left right mark compact rows
// versions: scale+shift+sum left+right mark+compact rows
// RUN: %cxx -O2 -ffp-contract=fast %s -o %t && %run-case %s %t --seeds 2
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 3001;
  const Vector a = wavy(Vector("a", n)), b("b", n), c = wavy(Vector("c", n));
  double factor = 0.3;
  repeat([&] {
    Kokkos::parallel_for("scale", n, [=](int i) { b(i) = factor * a(i); });
    Kokkos::parallel_for("shift", n, [=](int i) { a(i) = b(i) + c(i); });
    double sum = 0;
    Kokkos::parallel_reduce(
        "sum", n, [=](int i, double &s) { s += a(i) * b(i); }, sum);
    std::printf("%a\n", sum);
    factor = 1000 / sum;
  });
  repeat([&] {
    Kokkos::parallel_for("left", n, [=](int i) { a(i) = a(i) / 3 + 1; });
    Kokkos::parallel_for("right", n, [=](int i) {
      if (i % 3 == 0)
        c(i) -= 0.01;
    });
  });
  const Kokkos::View<int *> kept("kept", n);
  repeat([&] {
    Kokkos::parallel_for("mark", n, [=](int i) { b(i) = c(i) - b(i); });
    int count = 0;
    Kokkos::parallel_scan(
        "compact", n,
        [=](int i, int &next, bool final) {
          if (b(i) > 1 && final)
            kept(next) = i;
          next += b(i) > 1;
        },
        count);
    std::printf("%d\n", count);
  });
  show(a, b, c, kept);

  // Long rows get a block for each warp, and the same tree.
  for (const int rows : {5, 256, 700, 8300}) {
    const int length = 200;
    const Plane matrix = wavy(Plane("matrix", rows, length));
    for (int round = 0; round < 3; ++round) {
      double sum = 0;
      Kokkos::parallel_reduce(
          "rows", rows,
          [=](int i, double &s) {
            for (int j = 0; j < length; ++j)
              s += matrix(i, j) / a(j);
          },
          sum);
      std::printf("%a\n", sum);
    }
  }
}
