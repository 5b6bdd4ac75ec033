// The program exits while the compiler's thread is in the program's own code, as
// it is whenever the two share an instantiation of std::string. That work is
// over before any exit handler runs, such as those of the driver's compiler.
// RUN: %cxx -O2 %s -o %t && rm -rf %t.cache
// RUN: env KOKKOS_CLANG_TARGET=sim KOKKOS_CLANG_CACHE=%t.cache timeout 60 %t
// RUN: ls %t.cache/llvmcache-* | count 1
#include "check.hpp"
#include "loops.hpp"

#include <atomic>
#include <fcntl.h>
#include <unistd.h>

static std::atomic<bool> is_writing;
static void *volatile block;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char *from, const char *to) noexcept {
  std::atexit(
      [] { expect_equal("the thread is done", block != nullptr, true); });
  is_writing = true;
  usleep(300'000);
  block = std::malloc(1 << 16);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const Vector a("a", 1000);
  while (!is_writing) {
    Kokkos::parallel_for(a.size(), [=](int i) { a(i) += 1; });
    Kokkos::fence();
  }
}
