#include "library.h"

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const Vector v = make_ramp(2000);
  Kokkos::parallel_for(
      "halve", v.size(), KOKKOS_LAMBDA(int i) { v(i) = halved(v(i)); });
  return total(v) != 1999000 || v(7) != 7;
}
