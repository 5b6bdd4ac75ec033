// A View may be freed, and its pages given to a shorter one, while work on it is
// deferred.
// versions: average+back
// RUN: %cxx -O2 %s -o %t && %run-case %s %t --seeds 2
#include "loops.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 1000;
  const Vector part("part", n - 8), other("other", n), out("out", n);
  auto use_shorter = [&](int length) {
    const Vector shorter("shorter", length);
    Kokkos::parallel_for(length, [=](int i) { shorter(i) = -1; });
  };
  for (int step = 0; step < 8; ++step) {
    {
      const Vector a("a", n);
      Kokkos::parallel_for(n, [=](int i) { a(i) = i + step; });
      Kokkos::deep_copy(part, Kokkos::subview(a, std::pair(8, n)));
    }
    use_shorter(n - 8);
    show(part);
  }
  for (int step = 0; step < 8; ++step) {
    {
      const Vector a("a", n);
      Kokkos::parallel_for(n / 2,
                           [=](int i) { a(2 * i) = a(2 * i + 1) = i + step; });
      const Kokkos::RangePolicy<> inside(1, n - 3);
      Kokkos::parallel_for("average", inside,
                           [=](int i) { other(i) = a(i - 1) + a(i + 1); });
      Kokkos::parallel_for("back", inside, [=](int i) { a(i) = other(i); });
      Kokkos::parallel_for(n / 2, [=](int i) { out(i) = a(2 * i + 1); });
    }
    use_shorter(n - 2);
    show(out);
  }
}
