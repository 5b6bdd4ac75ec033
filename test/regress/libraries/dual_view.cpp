// Both sides of a DualView are one View, which kernels and the host share.
// device: twice
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_DualView.hpp>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 3000;
  Kokkos::DualView<int *> v("v", n);
  for (int i = 0; i < n; ++i)
    v.view_host()(i) = i;
  v.modify_host();
  v.sync_device();
  v.resize(n + 1);
  Kokkos::parallel_for("twice", n + 1, [=](int i) { v.view_device()(i) *= 2; });
  v.modify_device();
  v.sync_host();
  for (int i = 0; i <= n; ++i)
    expect_equal("v", v.view_host()(i), i < n ? 2 * i : 0, i);
}
