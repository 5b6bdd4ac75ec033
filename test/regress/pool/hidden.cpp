// A View whose kernels are deferred is right for whoever touches it next, with no fence.
// pool: add+double
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include "check.hpp"
#include "loops.hpp"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

/// Gives \p look a View that will be 14 everywhere, with its last kernels still to run.
template <class Look> void with_pending(int n, const Look &look) {
  const Vector v("v", n);
  for (int step = 0; step < 3; ++step) {
    Kokkos::fence();
    Kokkos::parallel_for("add", n, [=](int i) { v(i) += 1; });
    Kokkos::parallel_for("double", n, [=](int i) { v(i) *= 2; });
  }
  look(v, n - 1);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  int size = 0;
  auto each_size = [&](const auto &look) {
    // A View is slower to hide once it has come back, and a freed one is reused.
    size += 512;
    for (const int n : {3000 + size, 600000 + size})
      with_pending(n, look);
  };
  with_pending(20, [](const Vector &v, int last) {
    const Vector neighbour("neighbour", 20);
    expect_equal("small", v(last) + neighbour(0), 14);
  });
  each_size(
      [](const Vector &v, int last) { expect_equal("read", v(last), 14); });
  each_size([](const Vector &v, int last) {
    v(0) = 1;
    expect_equal("write", v(0) + v(last), 15);
  });
  each_size([](const Vector &v, int last) {
    std::jthread first([&] { expect_equal("thread", v(0), 14); });
    std::jthread second([&] { expect_equal("thread", v(last), 14); });
  });
  each_size([](const Vector &v, int last) {
#pragma omp parallel for
    for (int i = 0; i <= last; ++i)
      expect_equal("OpenMP", v(i), 14, i);
  });
  each_size([](const Vector &v, int last) {
    double value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(v, last));
    expect_equal("copy", value, 14);
  });
  each_size([](const Vector &v, int last) {
    int ends[2] = {};
    double value = 0;
    expect_equal("pipe", pipe(ends), 0);
    expect_equal("sent", write(ends[1], v.data() + last, sizeof(value)), 8);
    expect_equal("received", read(ends[0], &value, sizeof(value)), 8);
    expect_equal("system call", value, 14);
  });
  each_size([](const Vector &v, int last) {
    if (fork() == 0)
      _exit(static_cast<int>(v(last)));
    int status = 0;
    wait(&status);
    expect_equal("child", WEXITSTATUS(status), 14);
  });
}
