// Floating-point sums follow the trees in docs/reductions.md, bit for bit.
// device: sum
// RUN: %cxx -O0 %s -o %t && %run-case %s %t
// RUN: %cxx -O3 -march=native %s -o %t && %run-case %s %t
// RUN: env KOKKOS_CLANG_TARGET=cpu OMP_NUM_THREADS=7 %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <span>
#include <string>
#include <vector>

using Values = std::span<const double>;

long divide_up(long a, long b) { return (a + b - 1) / b; }

double halve(std::vector<double> v) {
  for (size_t half = v.size() / 2; half > 0; half /= 2)
    for (size_t i = 0; i < half; ++i)
      v[i] += v[i + half];
  return v[0];
}

double block(Values values) {
  std::vector warps(8, std::vector<double>(32));
  for (size_t i = 0; i < values.size(); ++i)
    warps[i / 32 % 8][i % 32] += values[i];
  std::vector<double> sums;
  sums.reserve(warps.size());
  for (const auto &warp : warps)
    sums.push_back(halve(warp));
  return halve(sums);
}

double device_tree(Values values) {
  const long rows = divide_up(std::ssize(values), 256);
  const size_t share = 256 * std::max(std::min(divide_up(rows, 1024), 16L),
                                      divide_up(rows, 4096));
  std::vector<double> partials;
  for (size_t first = 0; first < values.size(); first += share)
    partials.push_back(
        block(values.subspan(first, std::min(share, values.size() - first))));
  return partials.size() == 1 ? partials[0] : block(partials);
}

double entry_tree(Values values) {
  const long n = std::ssize(values);
  long length = divide_up(n, std::min(n, std::clamp(n / 1024, 64L, 1024L)));
  length = n < 256 ? length : divide_up(length, 8) * 8;
  double total = 0;
  for (long i = 0; i < n;) {
    const long end = std::min(i + length, n);
    std::vector<double> lanes(8);
    while (end - i >= 8)
      for (double &lane : lanes)
        lane += values[i++];
    while (i < end)
      lanes[0] += values[i++];
    total += halve(lanes);
  }
  return total;
}

double closure_tree(Values values) {
  const long n = std::ssize(values);
  const long chunks = std::min(n, std::clamp(n / 1024, 64L, 1024L));
  double total = 0;
  for (long chunk = 0, i = 0; chunk < chunks; ++chunk) {
    const long end = i + n / chunks + (chunk < n % chunks);
    double lanes[8] = {}, sum = 0;
    for (const bool is_long = end - i >= 64; is_long && end - i >= 8;)
      for (double &lane : lanes)
        lane += values[i++];
    for (const double lane : lanes)
      sum += lane;
    while (i < end)
      sum += values[i++];
    total += sum;
  }
  return total;
}

#ifdef __OPTIMIZE__
constexpr auto cpu_tree = entry_tree;
#else
constexpr auto cpu_tree = closure_tree;
#endif

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const char *target = std::getenv("KOKKOS_CLANG_TARGET");
  const bool on_cpu = target && target == std::string("cpu");
  for (const long n : {1, 200, 257, 5000, 70001, 600011}) {
    Kokkos::View<double *> a("a", n);
    for (long i = 0; i < n; ++i)
      a(i) = std::sin(i) * std::exp(i % 29);
    double sum = 0;
    Kokkos::parallel_reduce(
        "sum", n, [=](long i, double &s) { s += a(i); }, sum);
    const Values values(a.data(), n);
    expect_equal("sum", sum, on_cpu ? cpu_tree(values) : device_tree(values),
                 n);
  }
}
