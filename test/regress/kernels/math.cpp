// Math functions agree with the host's to within their last bits.
// device: math
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

constexpr int functions = 44;

template <class T> void evaluate(T x, T *out) {
  using namespace std;
  int exponent = 0;
  T whole = 0;
  const T all[functions] = {sin(x),
                            cos(x),
                            tan(x),
                            asin(x),
                            acos(x),
                            atan(x),
                            atan2(x, 1 - x),
                            sinh(x),
                            cosh(x),
                            tanh(x),
                            asinh(x),
                            acosh(1 + x),
                            atanh(x),
                            exp(x),
                            exp2(x),
                            expm1(x),
                            log(x),
                            log2(x),
                            log10(x),
                            log1p(x),
                            sqrt(x),
                            cbrt(x),
                            hypot(x, 2 * x),
                            pow(x, x),
                            T(pow(x, 3)),
                            pow(T(2), x),
                            erf(x),
                            erfc(x),
                            tgamma(x),
                            lgamma(x + 3),
                            fmod(T(1e7), x),
                            remainder(T(7), x),
                            floor(9 * x),
                            round(9 * x),
                            T(lround(9 * x)),
                            fdim(x, T(0.5)),
                            fmax(x, T(0.5)),
                            ldexp(x, int(9 * x)),
                            frexp(x, &exponent),
                            T(exponent),
                            modf(9 * x, &whole),
                            whole,
                            nextafter(x, T(2)),
                            Kokkos::rsqrt(x)};
  for (int k = 0; k < functions; ++k)
    out[k] = all[k];
}

template <class T> void check(double tolerance) {
  const int n = 61;
  const Kokkos::View<T *[functions]> got("got", n);
  Kokkos::parallel_for("math", n,
                       [=](int i) { evaluate(T(i + 1) / 64, &got(i, 0)); });
  for (int i = 0; i < n; ++i) {
    T want[functions];
    evaluate(T(i + 1) / 64, want);
    for (int k = 0; k < functions; ++k)
      expect_near("function", got(i, k), want[k], tolerance * std::abs(want[k]),
                  k);
  }
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  check<double>(4e-15);
  check<float>(2e-6);
}
