// Large heap arrays stay on the device between kernels, as Views do.
// device: step
// uploaded: 262144
// downloaded: 65536..80000
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
//
// With another allocator, they are copied for each launch instead.
// RUN: %cxx -O2 -DOWN_ALLOCATOR %s -o %t.other && env KOKKOS_CLANG_TARGET=sim %t.other
// RUN: %cxx -O1 -fsanitize=address %s -o %t.other && env KOKKOS_CLANG_TARGET=sim ASAN_OPTIONS=detect_leaks=0 %t.other
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <memory>
#include <vector>

#ifdef OWN_ALLOCATOR
// Only a block that came from here can be freed here.
void *operator new(std::size_t bytes) {
  return static_cast<char *>(std::calloc(bytes + 16, 1)) + 16;
}
void operator delete(void *block) noexcept {
  std::free(block ? static_cast<char *>(block) - 16 : nullptr);
}
#endif

int main(int argc, char **argv) {
  constexpr int n = 8192;
  const std::vector<double> early(n, 1);
  Kokkos::ScopeGuard guard(argc, argv);
  const auto made = std::make_unique<double[]>(n);
  auto *const raw = static_cast<double *>(std::calloc(n, sizeof(double)));
  auto *const from_kokkos =
      static_cast<double *>(Kokkos::kokkos_malloc(n * sizeof(double)));
  std::fill_n(from_kokkos, n, 0);
  double *const sums = made.get();
  for (int step = 0; step < 20; ++step)
    Kokkos::parallel_for("step", n, [&](int i) {
      raw[i] += from_kokkos[i] = sums[i] += early[i] + 0 * from_kokkos[i];
    });
  expect_equal("new[]", made[n - 1], 20);
  expect_equal("kokkos_malloc", from_kokkos[0], 20);
  auto *const moved =
      static_cast<double *>(std::realloc(raw, n * sizeof(double) * 4));
  expect_equal("realloc", moved[n - 1], 210);
  std::free(moved);
  Kokkos::kokkos_free(from_kokkos);
}
