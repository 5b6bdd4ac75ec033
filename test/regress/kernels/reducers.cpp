// The built-in reducers that the core cases leave out, a custom one, and
// several results at once.
// device: empty
// device: bits extremes located complex custom several narrow into_view large
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

struct Moments {
  double mass = 0;
  int count = 0;
  char tag = 0;
};

struct SumMoments {
  using reducer = SumMoments;
  using value_type = Moments;
  using result_view_type = Kokkos::View<Moments, Kokkos::MemoryUnmanaged>;
  Moments *result;
  void init(Moments &m) const { m = {}; }
  void join(Moments &into, const Moments &from) const {
    into = {into.mass + from.mass, into.count + from.count,
            Kokkos::max(into.tag, from.tag)};
  }
  Moments &reference() const { return *result; }
  result_view_type view() const { return result_view_type(result); }
  bool references_scalar() const { return true; }
};

// Shows how many joins there were.
template <int Padding> struct CountJoins {
  struct value_type {
    long joins = 0;
    char padding[Padding] = {};
  };
  void init(value_type &v) const { v = {}; }
  void join(value_type &into, const value_type &from) const {
    into.joins += from.joins + 1;
  }
  void operator()(int, value_type &) const {}
};

template <int Padding> long joins_of_nothing() {
  typename CountJoins<Padding>::value_type count{7};
  Kokkos::parallel_reduce("empty", 0, CountJoins<Padding>(), count);
  return count.joins;
}

struct Large {
  long bins[100] = {};
  Large &operator+=(const Large &other) {
    for (int b = 0; b < 100; ++b)
      bins[b] += other.bins[b];
    return *this;
  }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 300007;
  Kokkos::View<int *> a("a", n);
  for (int i = 0; i < n; ++i)
    a(i) = 16 + i % 13;
  a(777) = 2;
  a(200001) = 90;

  unsigned both = 0, either = 0;
  bool any = false;
  Kokkos::parallel_reduce(
      "bits", n,
      [=](int i, unsigned &b, unsigned &e, bool &found) {
        b &= a(i) | 64;
        e |= a(i);
        found = found || a(i) == 90;
      },
      Kokkos::BAnd<unsigned>(both), Kokkos::BOr<unsigned>(either),
      Kokkos::LOr<bool>(any));
  expect_equal("and", both, 64u);
  expect_equal("or", either, 95u);
  expect_equal("any", any, true);

  Kokkos::MinMax<float>::value_type range;
  Kokkos::parallel_reduce(
      "extremes", n,
      [=](int i, decltype(range) &r) {
        r.min_val = Kokkos::min<float>(r.min_val, a(i));
        r.max_val = Kokkos::max<float>(r.max_val, a(i));
      },
      Kokkos::MinMax<float>(range));
  expect_equal("least", range.min_val, 2);
  expect_equal("most", range.max_val, 90);

  Kokkos::MinMaxLoc<int, long>::value_type ends;
  Kokkos::MaxLoc<int, int>::value_type top;
  Kokkos::parallel_reduce(
      "located", n,
      [=](int i, decltype(ends) &e, decltype(top) &t) {
        if (a(i) < e.min_val)
          e.min_val = a(i), e.min_loc = i;
        if (a(i) > e.max_val)
          e.max_val = a(i), e.max_loc = i;
        if (a(i) > t.val)
          t.val = a(i), t.loc = i;
      },
      Kokkos::MinMaxLoc<int, long>(ends), Kokkos::MaxLoc<int, int>(top));
  expect_equal("place of the least", ends.min_loc, 777);
  expect_equal("place of the most", ends.max_loc, 200001);
  expect_equal("MaxLoc", top.loc, 200001);

  Kokkos::complex<double> z;
  Kokkos::parallel_reduce(
      "complex", n, [](int i, decltype(z) &s) { s += decltype(z)(1, -i); }, z);
  expect_equal("real", z.real(), n);
  expect_equal("imaginary", z.imag(), -0.5 * n * (n - 1));

  Moments m;
  Kokkos::parallel_reduce(
      "custom", n,
      [=](int i, Moments &into) {
        into.mass += 0.5;
        ++into.count;
        into.tag = Kokkos::max<char>(into.tag, a(i));
      },
      SumMoments{&m});
  expect_equal("mass", m.mass, 0.5 * n);
  expect_equal("count", m.count, n);
  expect_equal("tag", m.tag, 90);

  double plain = 0;
  Kokkos::View<long> in_view("in_view");
  Kokkos::parallel_reduce(
      "several", n, [](int, double &p, long &v) { p += 2, v += 3; }, plain,
      in_view);
  expect_equal("scalar", plain, 2.0 * n);
  expect_equal("View", in_view(), 3L * n);

  unsigned char wrapped = 0;
  Kokkos::parallel_reduce(
      "narrow", n, [](int, unsigned char &s) { ++s; }, wrapped);
  expect_equal("wrapped", wrapped, n % 256);

  Kokkos::View<short *> results("results", 5000);
  Kokkos::deep_copy(results, 7);
  Kokkos::parallel_reduce(
      "into_view", 100, [](int i, short &s) { s += i; },
      Kokkos::subview(results, 3001));
  for (int i = 0; i < 5000; ++i)
    expect_equal("results", results(i), i == 3001 ? 4950 : 7, i);

  expect_equal("joins in registers", joins_of_nothing<8>(), 0);
  expect_equal("joins in memory", joins_of_nothing<400>(), 0);

  Large large;
  Kokkos::parallel_reduce(
      "large", 5000, [](int i, Large &l) { l.bins[i % 100] += i / 100; },
      large);
  for (const long bin : large.bins)
    expect_equal("bin", bin, 49 * 50 / 2);
}
