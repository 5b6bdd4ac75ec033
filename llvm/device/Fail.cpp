// Ends a kernel on the device, once the host has its last words.

#include "Primitives.h"

using namespace kokkos_clang;
using std::uint64_t;

__attribute__((noinline, noreturn, cold)) static void
fail(Mailbox &Box, const uint64_t *Arguments, unsigned Count,
     uint64_t Strings) {
  // A second thread's trap would cut the first one's message short.
  if (__atomic_exchange_n(&Box.HasFailed, 1, __ATOMIC_RELAXED))
    for (;;)
      kokkosPause();
  kokkosSend(Box, Arguments, Count, Strings, Mailbox::Fatal);

  // So would this one's, for the messages that others began before it. The host
  // is reading those, and ends the program when it comes to this one.
  if (KokkosTraits.Prints)
    for (;;)
      kokkosPause();
  kokkosFenceSystem();
  kokkosTrap();
}

extern "C" void kokkosFail(const Context &Launch, const uint64_t *Arguments,
                           unsigned Count, uint64_t Strings) {
  fail(*Launch.Messages, Arguments, Count, Strings);
}
