// Streams, system calls and C libraries work straight on a View after a kernel.
// device: fill
// host: while_held=held-on-host
// RUN: clang -O2 -shared -fPIC %inputs/c_library.c -o %t.so
// RUN: %cxx -O2 -D_FORTIFY_SOURCE=2 %s %t.so -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <fstream>
#include <sys/uio.h>
#include <unistd.h>
#include <vector>

struct Request {
  const void *data;
  long bytes;
};
extern "C" long raw_write(int file, const void *data, long bytes);
extern "C" long write_request(int file, const Request *request);

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  constexpr long n = 50000, bytes = n * sizeof(int);
  const Kokkos::View<int *> a("a", n);
  char *const data = reinterpret_cast<char *>(a.data());
  const int file = fileno(std::tmpfile());
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  int round = 0;
  const auto fill = [&] {
    Kokkos::parallel_for("fill", n,
                         [a, offset = ++round](int i) { a(i) = i + offset; });
    lseek(file, 0, SEEK_SET);
  };
  const auto check_written = [&](const auto &write) {
    fill();
    expect_equal("written", write(), bytes, round);
    std::vector<int> stored(n);
    expect_equal("stored", pread(file, stored.data(), bytes, 0), bytes, round);
    expect_equal("last", stored[n - 1], n - 1 + round, round);
  };
  const iovec halves[] = {{data, bytes / 2}, {data + bytes / 2, bytes / 2}};
  const Request request{data, bytes};

  check_written([&] { return write(file, data, bytes); });
  check_written([&] { return writev(file, halves, 2); });
  check_written([&] { return raw_write(file, data, bytes); });
  check_written([&] { return write_request(file, &request); });
  check_written([&] {
    return long{std::ofstream(path).write(data, bytes).flush().tellp()};
  });

  const int stored = round;
  fill();
  expect_equal("read", read(file, data, bytes), bytes);
  expect_equal("after read", a(n - 1), n - 1 + stored);
  fill();
  expect_equal("stream", std::ifstream(path).read(data, bytes).gcount(), bytes);
  expect_equal("after the stream", a(n - 1), n - 1 + stored);

#ifdef KOKKOS_CLANG
  kokkosClangHold(data, bytes);
  Kokkos::parallel_for("while_held", n, [=](int i) { a(i) = 1; });
  kokkosClangRelease(data);
  fill();
#endif
}
