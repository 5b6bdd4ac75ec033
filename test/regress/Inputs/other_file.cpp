// Has no Kokkos in it, and nothing marks its functions for a device.
#include <cmath>
#include <cstdlib>

double offset = 0;

static double helper(double x) { return x + offset; }

double from_other_file(const double *values, int i) {
  return helper(std::sqrt(values[i]));
}

double needs_host(double x) { return x + !std::getenv("NOT SET"); }
