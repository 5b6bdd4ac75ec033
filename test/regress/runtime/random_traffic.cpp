// Random kernels, copies, fills, frees and host accesses over slices of several
// Views agree with a plain model, whatever order the streams run in.
// device: combine set sum
// RUN: %cxx -O2 %s -o %t && %run-case --seeds 6 %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <numeric>
#include <random>
#include <vector>

using Vector = Kokkos::View<unsigned *>;

struct Pair {
  Vector view;
  std::vector<unsigned> model;
  explicit Pair(size_t n) : view("view", n), model(n) {}
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const char *seed = std::getenv("KOKKOS_CLANG_SIM_SEED");
  std::mt19937 random(seed ? std::stoi(seed) : 0);
  const size_t sizes[] = {3, 20, 400, 1024, 1025, 5000, 5000, 300000};
  std::vector<Pair> all;
  for (const size_t n : sizes)
    all.emplace_back(n);

  for (int step = 0; step < 3000; ++step) {
    Pair &to = all[random() % all.size()], &from = all[random() % all.size()];
    const size_t most = std::min(to.model.size(), from.model.size());
    const size_t n = random() % 3 ? 1 + random() % most : most;
    const size_t t = random() % (to.model.size() - n + 1),
                 f = random() % (from.model.size() - n + 1);
    const auto a = Kokkos::subview(to.view, Kokkos::pair(t, t + n));
    const auto b = Kokkos::subview(from.view, Kokkos::pair(f, f + n));
    unsigned *const want = &to.model[t];
    const unsigned *const given = &from.model[f];
    const unsigned value = random() % 3;
    switch (&to == &from ? random() % 7 : random() % 16) {
    case 0:
      Kokkos::deep_copy(a, value);
      std::fill_n(want, n, value);
      break;
    case 1:
      a(n - 1) = want[n - 1] = step;
      break;
    case 2:
      expect_equal("element", a(0), want[0], step);
      break;
    case 3:
      Kokkos::parallel_for("set", n, [=](size_t i) { a(i) = i + value; });
      std::iota(want, want + n, value);
      break;
    case 4:
      to = Pair(to.model.size());
      break;
    case 5: {
      std::vector<unsigned> plain(n);
      Kokkos::deep_copy(Vector(plain.data(), n), a);
      expect_equal("copied out", std::equal(want, want + n, plain.begin()),
                   true, step);
      break;
    }
    case 6:
      std::fill_n(want, n, step);
      Kokkos::deep_copy(a, Vector(want, n));
      break;
    case 7:
    case 8:
      Kokkos::deep_copy(a, b);
      std::copy_n(given, n, want);
      break;
    case 9:
      Kokkos::parallel_reduce(
          "sum", n, [=](size_t i, unsigned &s) { s += b(i); },
          Kokkos::subview(a, 0));
      want[0] = std::accumulate(given, given + n, 0u);
      break;
    default:
      Kokkos::parallel_for("combine", n,
                           [=](size_t i) { a(i) = 3 * a(i) + b(n - 1 - i); });
      for (size_t i = 0; i < n; ++i)
        want[i] = 3 * want[i] + given[n - 1 - i];
    }
  }
  for (const Pair &each : all)
    for (size_t i = 0; i < each.model.size(); ++i)
      expect_equal("final", each.view(i), each.model[i], i);
}
