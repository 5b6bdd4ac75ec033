// Pointers that are kept, compared or shifted mean what they do on the host.
// device: previous assigned
// host: constant=unsupported-operation shifted=unguarded-memory shifted_rows=unguarded-memory
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <vector>

using Values = Kokkos::View<double *>;

static const double electron[2] = {1, -1};

// Never defined, and never called once the test is optimised away.
double optional_solver(double);
inline bool has_solver() { return false; }
double solve(double x) { return has_solver() ? optional_solver(x) : x; }

struct Guarded {
  Guarded &operator=(const Guarded &other) {
    if (this != &other)
      value = other.value;
    return *this;
  }
  float value;
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 4096, count = 5 + argc;
  const Values out("out", n);
  std::vector<Values> fields;
  std::vector<double *> starts;
  for (int k = 0; k < count; ++k) {
    Kokkos::deep_copy(fields.emplace_back("field", n + 700 * k), k * k);
    starts.push_back(fields[k].data());
  }
  Kokkos::parallel_for("previous", n, [=, all = starts.data()](int i) {
    const double *previous = nullptr;
    double sum = 0;
    for (int k = 0; k < count; ++k) {
      const double *current = all[k];
      if (previous)
        sum += current[i] - previous[i];
      previous = current;
    }
    out(i) = sum;
  });
  Kokkos::fence();
  expect_equal("previous", out(n - 1), solve((count - 1) * (count - 1)));

  const double *species = electron;
  Kokkos::parallel_for("constant", n,
                       [=](int i) { out(i) = species == electron ? 1 : 2; });
  Kokkos::fence();
  expect_equal("constant", out(0), 1);

  const Kokkos::View<Guarded *> copies("copies", n);
  const Guarded original{7};
  Kokkos::parallel_for("assigned", n, [=](int i) { copies(i) = original; });
  Kokkos::fence();
  expect_equal("assigned", copies(n - 1).value, 7);

  const int first = 3000;
  const Kokkos::View<int *> global("global", n);
  for (int i = 0; i < n; ++i)
    global(i) = first + i;
  const double *shifted = fields[2].data() - first;
  Kokkos::parallel_for("shifted", n,
                       [=](int i) { out(i) = shifted[global(i)]; });
  Kokkos::fence();
  expect_equal("shifted", out(n - 1), 4);

  starts = {fields[1].data() - first, fields[3].data() - first};
  Kokkos::parallel_for("shifted_rows", n, [=, rows = starts.data()](int i) {
    out(i) = rows[i & 1][first + i];
  });
  Kokkos::fence();
  expect_equal("shifted_rows", out(n - 2) + out(n - 1), 10);
}
