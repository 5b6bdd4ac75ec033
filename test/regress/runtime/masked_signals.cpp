// Code that blocks every signal can still read what a kernel wrote.
// device: fill
// RUN: %cxx -O2 %s -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <csignal>
#include <thread>

static const int *watched;
static volatile int seen;

int main(int argc, char **argv) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 100000;
  const Kokkos::View<int *> a("a", n);
  const auto fill = [&](int value) {
    Kokkos::parallel_for("fill", n, [=](int i) { a(i) = value; });
    Kokkos::fence();
  };
  fill(1);
  expect_equal("blocked from the start", a(5), 1);

  fill(2);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  expect_equal("after sigprocmask", a(5), 2);
  sigprocmask(SIG_SETMASK, &before, &before);
  expect_equal("others stay blocked", sigismember(&before, SIGUSR1), 1);

  fill(3);
  std::thread([&] {
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    expect_equal("after pthread_sigmask", a(5), 3);
  }).join();

  watched = &a(5);
  fill(4);
  struct sigaction action = {};
  action.sa_handler = [](int) { seen = *watched; };
  action.sa_mask = all;
  sigaction(SIGUSR1, &action, nullptr);
  raise(SIGUSR1);
  expect_equal("in a handler", int{seen}, 4);
}
