// The element types of generated kernels, and conversions between them that are
// defined for every finite value.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace fuzz {

using U8 = std::uint8_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using Complex = Kokkos::complex<double>;

struct Pair {
  U64 key;
  double weight;

  Pair &operator+=(const Pair &other) {
    key += other.key;
    weight += other.weight;
    return *this;
  }
};

// Exact, below 1024 in size and never -0, so that sums and maxima of wrapped
// whole numbers are the same in any order.
inline double wrap(double x) { return x - 1024 * Kokkos::trunc(x / 1024); }

template <class T> U64 toWord(const T &x) {
  if constexpr (std::is_same_v<T, Pair>)
    return x.key + toWord(x.weight);
  else if constexpr (std::is_same_v<T, Complex>)
    return toWord(x.real()) + 3 * toWord(x.imag());
  else if constexpr (std::is_same_v<T, double>)
    return U64(long(wrap(x)));
  else
    return U64(x);
}

template <class T> double toReal(const T &x) {
  if constexpr (std::is_same_v<T, Pair>)
    return toReal(x.key) + x.weight;
  else if constexpr (std::is_same_v<T, Complex>)
    return x.real() - x.imag();
  else if constexpr (std::is_same_v<T, double>)
    return x;
  else
    return double(U64(x) % 1021);
}

template <class T, class From> T make(From x) {
  if constexpr (std::is_same_v<T, Pair>)
    return {toWord(x), toReal(x)};
  else if constexpr (std::is_same_v<T, Complex>)
    return {toReal(x), wrap(3 * toReal(x))};
  else if constexpr (std::is_same_v<T, double>)
    return toReal(x);
  else if constexpr (std::is_signed_v<T>)
    return T(toWord(x) % 65521); // Leaves room for a histogram's additions.
  else
    return T(toWord(x));
}

inline U64 scramble(U64 x) {
  x = (x + 1) * 0x9e3779b97f4a7c15U;
  return x ^ (x >> 29U);
}

// An element's first value. Only floating-point types take the scale.
template <class T> T sample(U64 seed, double scale) {
  if constexpr (std::is_integral_v<T>)
    return make<T>(scramble(seed));
  else
    return make<T>(toReal(scramble(seed)) * scale);
}

} // namespace fuzz
