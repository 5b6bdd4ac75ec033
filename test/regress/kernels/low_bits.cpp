// The low bits of a computed number are stored as bits.
// device: bits packed
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

struct [[gnu::packed]] Packed {
  char tag;
  double wide;
  float narrow;
};

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 100;
  const Kokkos::View<int *> low("low", n);
  const Kokkos::View<Packed *> packed("packed", n);
  Kokkos::parallel_for("bits", n, [=](int i) {
    low(i) = static_cast<int>(Kokkos::bit_cast<long>(i + 0.5));
  });
  Kokkos::parallel_for("packed", n, [=](int i) {
    packed(i).wide = i + 0.5;
    packed(i).narrow = static_cast<float>(i) + 0.5F;
  });
  for (int i = 0; i < n; ++i) {
    expect_equal("low", low(i), 0, i);
    expect_equal("wide", packed(i).wide, i + 0.5, i);
    expect_equal("narrow", packed(i).narrow, i + 0.5, i);
  }
}
