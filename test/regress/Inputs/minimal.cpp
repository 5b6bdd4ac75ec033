#include <Kokkos_Core.hpp>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<int *> a("a", 1000);
  int sum = 0;
  Kokkos::parallel_reduce(
      "sum", 1000, [=](int i, int &s) { s += a(i) + 1; }, sum);
  return sum != 1000;
}
