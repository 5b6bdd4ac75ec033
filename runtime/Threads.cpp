#include "runtime/Threads.h"

#include <csignal>
#include <sched.h>
#include <thread>

static const cpu_set_t Processors = [] {
  cpu_set_t Given{};
  sched_getaffinity(0, sizeof(Given), &Given);
  return Given;
}();

unsigned kokkos_clang::processorCount() { return CPU_COUNT(&Processors); }

void kokkos_clang::startThread(std::function<void()> Run) {
  sigset_t All;
  sigset_t Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::thread([Run = std::move(Run)] {
    sched_setaffinity(0, sizeof(Processors), &Processors);
    IsOwnThread = true;
    Run();
  }).detach();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}
