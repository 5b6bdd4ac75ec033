// Has no Kokkos in it.
double halved(double x) { return x / 2; }
