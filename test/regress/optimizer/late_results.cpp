// A reduction into a local that does not escape is waited for where the local
// is next used. Sim runs a kernel only when it must, so its abort shows when.
// device: sum max scan team
// versions: before+after
// RUN: %cxx -O2 -Wno-vla %s -o %t && %run-case %s %t --seeds 3
// DEFINE: %{run} = not --crash env KOKKOS_CLANG_TARGET=sim KOKKOS_CLANG_OPTIMIZE=now
// RUN: %{run} %t local 2>&1 | FileCheck --check-prefix=LATE %s
// RUN: %{run} %t reducer 2>&1 | FileCheck --check-prefix=LATE %s
// RUN: %{run} %t escapes 2>&1 | FileCheck %s
// RUN: %{run} KOKKOS_CLANG_ASSUME=fenced %t local 2>&1 | FileCheck %s
// CHECK-NOT: went on
// CHECK: kernel ran
// LATE: went on
// LATE: kernel ran
// LATE-NOT: used
#include "check.hpp"
#include "loops.hpp"

#include <sys/wait.h>
#include <unistd.h>

static double *volatile kept;

static void show_wait(const std::string &how) {
  const auto body = [](int, double &) { Kokkos::abort("kernel ran"); };
  double local = 0, escapes = 0;
  kept = &escapes;
  if (how == "local")
    Kokkos::parallel_reduce("abort", 1, body, local);
  else if (how == "reducer")
    Kokkos::parallel_reduce("abort", 1, body, Kokkos::Max<double>(local));
  else
    Kokkos::parallel_reduce("abort", 1, body, escapes);
  std::fputs("went on\n", stderr);
  std::fprintf(stderr, "used %g\n", local);
}

constexpr int n = 3000;

static void add_one(const Vector &x) {
  Kokkos::parallel_for(n, [=](int i) { x(i) += 1; });
}

// More results are outstanding than there are slots.
static double nested(const Vector &x, int depth) {
  double sum = -1;
  Kokkos::parallel_reduce("sum", n, [=](int i, double &s) { s += x(i); }, sum);
  add_one(x);
  const double deeper = depth > 1 ? nested(x, depth - 1) : 0;
  return sum + deeper;
}

static void in_a_loop() {
  const Vector x("x", n);
  double sum = 0, most = 0;
  for (int step = 0; step < 50; ++step) {
    if (step % 3 == 1)
      expect_equal("the last step's sum", sum, n * (step - 1));
    Kokkos::parallel_reduce(
        "sum", n, [=](int i, double &s) { s += x(i); }, sum);
    Kokkos::parallel_reduce(
        "max", n, [=](int i, double &m) { m = std::max(m, x(i) + i); },
        Kokkos::Max<double>(most));
    double total = 0, teams = 0;
    Kokkos::parallel_scan(
        "scan", n, [=](int i, double &s, bool) { s += x(i); }, total);
    using Teams = Kokkos::TeamPolicy<>;
    Kokkos::parallel_reduce(
        "team", Teams(n, 1),
        [=](const Teams::member_type &team, double &s) {
          s += x(team.league_rank());
        },
        teams);
    add_one(x);
    if (step % 4 == 0)
      most = -1;
    expect_equal("max", most, step % 4 ? step + n - 1 : -1);
    if (step % 2)
      expect_equal("both totals", total + teams, 2 * n * step);
  }
}

// The wait does not part the kernels around it.
static void between_kernels() {
  const Vector x("x", n), y("y", n);
  repeat([&] {
    double sum = 0;
    Kokkos::parallel_reduce(
        "sum", n, [=](int i, double &s) { s += y(i); }, sum);
    Kokkos::parallel_for("before", n, [=](int i) { x(i) += 1; });
    const double mean = sum / n;
    Kokkos::parallel_for("after", n, [=](int i) { y(i) = x(i) + mean; });
  });
  expect_equal("y", y(7), 12 * 13 / 2);
}

static void across_throw_and_fork() {
  const Vector x("x", n);
  add_one(x);
  double sum = 0;
  try {
    Kokkos::parallel_reduce(
        "sum", n, [=](int i, double &s) { s += x(i); }, sum);
    throw 0;
  } catch (int) {
    expect_equal("in a handler", sum, n);
  }
  Kokkos::parallel_reduce(
      "sum", n, [=](int i, double &s) { s += 2 * x(i); }, sum);
  const pid_t child = fork();
  expect_equal("after a fork", sum, 2 * n);
  if (child == 0)
    _exit(0);
  int status = -1;
  waitpid(child, &status, 0);
  expect_equal("the child's status", status, 0);
}

static void within_a_callback() {
  Kokkos::Tools::Experimental::set_end_parallel_reduce_callback([](uint64_t) {
    Kokkos::Tools::Experimental::set_end_parallel_reduce_callback(nullptr);
    expect_equal("inner", nested(Vector("x", n), 2), n);
  });
  const Vector x("x", n);
  add_one(x);
  expect_equal("outer", nested(x, 1), n);
}

[[gnu::noinline]] static void into_unused_array(int length) {
  double sums[length];
  Kokkos::parallel_reduce("sum", n, [](int, double &s) { s += 1; }, sums[0]);
  std::fflush(stdout);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  if (argc > 1)
    show_wait(argv[1]);
  expect_equal("nested", nested(Vector("x", n), 40), n * 40 * 39 / 2);
  in_a_loop();
  between_kernels();
  across_throw_and_fork();
  within_a_callback();
  into_unused_array(argc);
}
