#include "library.h"

Vector make_ramp(int n) {
  const Vector v("ramp", n);
  Kokkos::parallel_for("ramp", n, KOKKOS_LAMBDA(int i) { v(i) = 2 * i; });
  return v;
}
