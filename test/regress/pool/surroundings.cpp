// Signal handlers, floating-point modes and asynchronous I/O beside deferred kernels.
// RUN: %cxx -O2 -ffp-contract=fast %s -o %t && %run-case --targets cpu %s %t
#include "check.hpp"
#include "loops.hpp"

#include <aio.h>
#include <cfenv>
#include <csignal>
#include <sys/time.h>
#include <xmmintrin.h>

static const double *watched;
static volatile std::sig_atomic_t alarms;
constexpr int n = 1 << 16;

static void divide(const Vector &v, double by) {
  Kokkos::parallel_for("divide", n, [=](int i) { v(i) /= by; });
}

static Vector hidden(double value) {
  const Vector v("v", n);
  Kokkos::deep_copy(v, value);
  repeat([&] { divide(v, 1); });
  return v;
}

static void handler_reads_a_view() {
  const Vector v = hidden(3);
  watched = v.data();
  std::signal(SIGALRM, [](int) { alarms = alarms + (*watched == 3); });
  repeat([&] { divide(v, 1); });
  itimerval timer{{0, 2000}, {0, 2000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
  while (alarms < 20)
    divide(v, 1);
  timer = {};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

static void modes_are_those_of_the_launch() {
  const Vector third = hidden(1);
  std::fesetround(FE_UPWARD);
  divide(third, 3);
  std::fesetround(FE_TONEAREST);
  expect_equal("rounded up", third(n - 1) > 1. / 3, true);

  const Vector kept = hidden(1e-300), flushed = hidden(1e-300);
  divide(kept, 1e10);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  divide(flushed, 1e10);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  expect_equal("flushed", flushed(0) + flushed(n - 1) == 0, true);
  expect_equal("kept", kept(0) > 0 && kept(n - 1) > 0, true);
}

static void writes_asynchronously() {
  const Vector v = hidden(5);
  std::FILE *file = std::tmpfile();
  aiocb request{};
  request.aio_fildes = fileno(file);
  request.aio_buf = v.data();
  request.aio_nbytes = sizeof(double);
  aio_write(&request);
  while (aio_error(&request) == EINPROGRESS) {
  }
  double value = 0;
  expect_equal("read back", std::fread(&value, sizeof(value), 1, file), 1);
  expect_equal("written", value, 5);
  std::fclose(file);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  modes_are_those_of_the_launch();
  writes_asynchronously();
  // The host's back end must not fuse what a version would not.
  const Vector a = wavy(Vector("a", n)), out("out", n);
  const double shift = argc - 4;
  repeat([&] {
    Kokkos::parallel_for("negated", n,
                         [=](int i) { out(i) = -(a(i) * a(i)) - shift; });
  });
  show(out);
  handler_reads_a_view();
}
