// Each reason for not fusing that does not hang on a timing.
// apart: whole+half=other-range scatter+read=dependence sum+use=other-pattern
// apart: slow+stencil=costly again+again=too-large
// apart: apart.cpp:40+apart.cpp:41=other-range
// RUN: %cxx -O2 %s -o %t && %run-case %s %t --seeds 2
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1000;
  const Vector a = wavy(Vector("a", n)), b = wavy(Vector("b", n)), c("c", n);
  const Kokkos::View<double> total("total");
  repeat([&] {
    Kokkos::parallel_for("whole", n, [=](int i) { a(i) += 1; });
    Kokkos::parallel_for("half", n / 2, [=](int i) { b(i) = a(2 * i); });
  });
  repeat([&] {
    Kokkos::parallel_for("scatter", n, [=](int i) { b(i * 7 % n) = a(i); });
    Kokkos::parallel_for("read", n, [=](int i) { a(i) = b(i) / 2; });
  });
  repeat([&] {
    Kokkos::parallel_reduce(
        "sum", n, [=](int i, double &s) { s += a(i); }, total);
    Kokkos::parallel_for("use", n, [=](int i) { a(i) /= total(); });
  });
  repeat([&] {
    Kokkos::parallel_for("slow", n, [=](int i) {
      double x = a(i);
      for (int k = 0; k < n; ++k)
        x = 1 / (1 + x);
      b(i) = x;
    });
    Kokkos::parallel_for("stencil", n, [=](int i) { c(i) += b(n - 1 - i); });
  });
  repeat([&] {
    for (int k = 0; k < 20; ++k)
      Kokkos::parallel_for("again", n, [=](int i) { c(i) *= 1.001; });
  });
  repeat([&] {
    Kokkos::parallel_for(n, [=](int i) { a(i) += 1; });
    Kokkos::parallel_for(n / 2, [=](int i) { b(i) += 1; });
  });
  show(a, b, c);
}
