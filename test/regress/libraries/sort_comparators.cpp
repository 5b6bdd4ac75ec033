// Other orders and other keys are merged on the device, even at one thread.
// device: Kokkos::sort Kokkos::sort_by_key
// threads: 1
// RUN: %cxx -O1 %s -o %t && %run-case %s %t
#include "sorting.hpp"

struct Version {
  short major, minor;
  Version() = default;
  explicit Version(unsigned long bits) : major(bits % 5), minor(bits >> 50) {}
  auto operator<=>(const Version &) const = default;
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const auto scrambled = [](int a, int b) { return (a ^ 0x55) < (b ^ 0x55); };
  for (int n : {2, 3, 8, 9, 16, 100, 1024, 5001})
    check_sort(random_view<int>(n), scrambled);
  check_sort(random_view<Version>(1000));

  const auto storage = random_view<int>(2000);
  const Kokkos::View<int *[2]> pairs(storage.data(), 1000);
  const auto untouched = elements(Kokkos::subview(pairs, Kokkos::ALL, 1));
  check_sort(Kokkos::subview(pairs, Kokkos::ALL, 0), scrambled);
  expect_elements("between", Kokkos::subview(pairs, Kokkos::ALL, 1), untouched);

  check_sort_by_key(
      random_view<int>(1000), Kokkos::View<double *>("values", 1000),
      [](int key) { return key * 0.5; }, scrambled);
}
