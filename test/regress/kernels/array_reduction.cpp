// An array reduction's length is known only at run time.
// device: histogram
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <vector>

struct Histogram {
  using value_type = long[];
  int value_count;
  void operator()(int i, value_type bins) const { bins[i % value_count] += 2; }
  void final(value_type bins) const { ++bins[0]; }
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (const int length : {1, 7, 128, 129, 3000})
    for (const int rounds : {0, 1, 40}) {
      std::vector<long> plain(length, -1);
      Kokkos::View<long *> in_view("in_view", length);
      Kokkos::parallel_reduce("histogram", length * rounds, Histogram{length},
                              in_view);
      Kokkos::parallel_reduce(
          "histogram", length * rounds, Histogram{length},
          Kokkos::View<long *, Kokkos::MemoryUnmanaged>(plain.data(), length));
      for (int b = 0; b < length; ++b) {
        expect_equal("in_view", in_view(b), 2 * rounds + (b == 0), b);
        expect_equal("plain", plain[b], 2 * rounds + (b == 0), b);
      }
    }
}
