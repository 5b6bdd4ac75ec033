// What Clang calls to multiply and divide std::complex numbers. Annex G of the
// C standard asks that an infinity stay one where the plain formulas give NaNs.

#include <cmath>
#include <limits>

// As on the host, whose library is built without fused multiply-adds.
#pragma clang fp contract(off)

namespace {

template <class T> struct Complex {
  T Re, Im;

  bool isInfinite() const { return std::isinf(Re) || std::isinf(Im); }
  bool isFinite() const { return std::isfinite(Re) && std::isfinite(Im); }
  bool isLost() const { return std::isnan(Re) && std::isnan(Im); }
  T largest() const {
    return std::abs(Re) < std::abs(Im) ? std::abs(Im) : std::abs(Re);
  }

  Complex conjugate() const { return {Re, -Im}; }
  Complex operator*(T By) const { return {Re * By, Im * By}; }
  Complex operator*(Complex By) const {
    return {Re * By.Re - Im * By.Im, Re * By.Im + Im * By.Re};
  }

  /// A finite number that points the same way.
  Complex direction() const {
    auto Part = [&](T X) {
      if (isInfinite())
        return std::copysign(T(std::isinf(X)), X);
      return std::isnan(X) ? std::copysign(T(0), X) : X;
    };
    return {Part(Re), Part(Im)};
  }
};

} // namespace

template <class T> constexpr T Infinity = std::numeric_limits<T>::infinity();

template <class T> static Complex<T> multiply(Complex<T> X, Complex<T> Y) {
  const Complex<T> Product = X * Y;
  if (!Product.isLost())
    return Product;
  const bool Overflows = (X * Y.Re).isInfinite() || (X * Y.Im).isInfinite();
  if (X.isInfinite() || Y.isInfinite() || Overflows)
    return X.direction() * Y.direction() * Infinity<T>;
  return Product;
}

/// Smith's method, which never squares the divisor.
static Complex<double> divideFinite(Complex<double> X, Complex<double> Y) {
  if (std::abs(Y.Re) < std::abs(Y.Im)) {
    X = {X.Im, -X.Re};
    Y = {Y.Im, -Y.Re};
  }
  // Keeps the sums below from overflowing, and the products from underflowing.
  const double Largest = Complex<double>{X.largest(), Y.Re}.largest();
  const double Scale = Largest > 0x1p1022   ? 0.5
                       : Largest < 0x1p-500 ? 0x1p500
                                            : 1;
  X = X * Scale;
  Y = Y * Scale;

  const double Ratio = Y.Im / Y.Re;
  const double Divisor = Y.Re + Y.Im * Ratio;
  auto TimesRatio = [&](double Part) {
    return std::abs(Ratio) > std::numeric_limits<double>::min()
               ? Part * Ratio
               : Part / Y.Re * Y.Im;
  };
  return {(X.Re + TimesRatio(X.Im)) / Divisor,
          (X.Im - TimesRatio(X.Re)) / Divisor};
}

/// In double, nothing can overflow.
static Complex<float> divideFinite(Complex<float> X, Complex<float> Y) {
  const Complex<double> Wide{Y.Re, Y.Im};
  const Complex<double> Above = Complex<double>{X.Re, X.Im} * Wide.conjugate();
  const double Below = (Wide * Wide.conjugate()).Re;
  return {float(Above.Re / Below), float(Above.Im / Below)};
}

template <class T> static Complex<T> divide(Complex<T> X, Complex<T> Y) {
  const Complex<T> Quotient = divideFinite(X, Y);
  if (!Quotient.isLost())
    return Quotient;
  if (Y.Re == 0 && Y.Im == 0)
    return X * std::copysign(Infinity<T>, Y.Re);
  if (X.isInfinite() && Y.isFinite())
    return X.direction() * Y.conjugate() * Infinity<T>;
  if (X.isFinite() && Y.isInfinite())
    return X * Y.direction().conjugate() * T(0);
  return Quotient;
}

template <class T> static auto native(Complex<T> Z) {
  return __builtin_complex(Z.Re, Z.Im);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
__complex__ double __muldc3(double A, double B, double C, double D) {
  return native(multiply<double>({A, B}, {C, D}));
}
__complex__ float __mulsc3(float A, float B, float C, float D) {
  return native(multiply<float>({A, B}, {C, D}));
}
__complex__ double __divdc3(double A, double B, double C, double D) {
  return native(divide<double>({A, B}, {C, D}));
}
__complex__ float __divsc3(float A, float B, float C, float D) {
  return native(divide<float>({A, B}, {C, D}));
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
