// The device and the CPU take turns at one ScatterView, which has only one copy.
// device: device
// host: host=thread-id
// downloaded: 80000..170000
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_ScatterView.hpp>
#include <omp.h>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int bins = 10000, n = 100000;
  Kokkos::View<double *> sums("sums", bins);
  const Kokkos::Experimental::ScatterView<double *> scatter(sums);
  auto add = [=](int i) { scatter.access()[i % 2 ? 0 : bins - 1] += 1; };
  Kokkos::parallel_for("device", n, add);
  Kokkos::parallel_for("host", n, [=](int i) {
    if (omp_get_thread_num() >= 0)
      add(i);
  });
  Kokkos::parallel_for("device", n, add);
  Kokkos::Experimental::contribute(sums, scatter);
  for (int b = 0; b < bins; ++b)
    expect_equal("sums", sums(b), b % (bins - 1) ? 0 : 1.5 * n, b);
}
