// More Views than Linux has mappings for still work, and each starts as zeros.
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <vector>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  std::vector<Kokkos::View<int *>> views;
  for (int round = 0; round < 2; ++round) {
    views.clear();
    for (int k = 0; k < 80000; ++k)
      views.emplace_back("view", k % 2 ? 600 : 1 + k % 100);
    for (int k = 0; k < 80000; k += 101) {
      const auto view = views[k];
      Kokkos::parallel_for("add", view.size(), [=](int i) { view(i) += k; });
    }
    for (int k = 0; k < 80000; k += 101)
      expect_equal("first", views[k](0), k, k);
  }
  try {
    const Kokkos::View<char *> huge("huge", 1UL << 60);
  } catch (const std::exception &) {
    return 0;
  }
  return 1;
}
