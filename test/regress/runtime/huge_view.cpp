// A View larger than the machine's memory throws if malloc would refuse it.
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <sys/mman.h>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const size_t bytes = 1UL << 40;
  const bool is_refused =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
           -1, 0) == MAP_FAILED;
  bool threw = false;
  try {
    const Kokkos::View<char *> huge(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "huge"), bytes);
  } catch (const std::exception &) {
    threw = true;
  }
  expect_equal("threw", threw, is_refused);
}
