// fwrite and fread work straight on a View's memory right after a kernel wrote it.
// device: fill spoil increment
// RUN: %cxx -O0 -g %s -o %t && %run-case %s %t
// RUN: %cxx -O3 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 40000;
  Kokkos::View<double *> out("out", n), in("in", n);
  std::FILE *file = std::tmpfile();
  expect_equal("file opened", file != nullptr, true);

  Kokkos::parallel_for("fill", n, KOKKOS_LAMBDA(int i) { out(i) = 2 * i; });
  expect_equal("items written",
               std::fwrite(out.data(), sizeof(double), n, file), n);

  std::vector<double> stored(n);
  std::fseek(file, 0, SEEK_SET);
  expect_equal("items stored",
               std::fread(stored.data(), sizeof(double), n, file), n);
  for (int i = 0; i < n; ++i)
    expect_equal("stored", stored[i], 2 * i, i);

  std::fseek(file, 0, SEEK_SET);
  Kokkos::parallel_for("spoil", n, KOKKOS_LAMBDA(int i) { in(i) = -1; });
  expect_equal("items read", std::fread(in.data(), sizeof(double), n, file), n);
  Kokkos::parallel_for("increment", n, KOKKOS_LAMBDA(int i) { in(i) += 1; });
  for (int i = 0; i < n; ++i)
    expect_equal("in", in(i), 2 * i + 1, i);
  std::fclose(file);
}
