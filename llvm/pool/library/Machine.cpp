// The pool's side of what a kernel calls. A member has one lane, so a group is
// either one member or the whole team.

#include "Primitives.h"

using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

extern "C" {

int kokkosTeamRank(const Context &, int) {
  if (KokkosLoops.IsVersion)
    return static_cast<int>(kokkosLane());
  const Seat *Member = kokkosPortion()->Member;
  return Member ? Member->Rank : 0;
}

unsigned kokkosPlace(const Context &Launch, unsigned Group) {
  return Group > 1 ? kokkosTeamRank(Launch, 0) : 0;
}

void kokkosSync(const Context &, unsigned Group) {
  if (Group > 1 && KokkosLoops.IsVersion)
    kokkosBarrier();
  else if (Group > 1)
    kokkosPortion()->Member->Barrier(*kokkosPortion()->Member);
}

uint32_t kokkosShuffleInGroup(const Context &Launch, unsigned Group,
                              uint32_t Word, unsigned From) {
  if (Group == 1)
    return Word;
  auto *Board = reinterpret_cast<uint32_t *>(kokkosSharedMemory() +
                                             Launch.Team.SharedBytes -
                                             boardBytes(Launch.Team.Members));
  const unsigned Rank = kokkosTeamRank(Launch, 0);
  Board[Rank] = Word;
  kokkosSync(Launch, Group);
  Word = Board[Rank / WarpSize * WarpSize + From % WarpSize];
  kokkosSync(Launch, Group);
  return Word;
}

void *kokkosSlots(const Context &Launch, uint64_t) {
  return kokkosSharedMemory() + Launch.Team.ScratchBytes[0];
}

/// A member's one lane has the words already.
void kokkosShare(const Context &, unsigned, uint32_t *, unsigned) {}

/// The launch has proved that it fits.
void *kokkosScratch(const Context &, int Level, uint64_t Begin, uint64_t,
                    uint64_t Realign) {
  char *Pool = Level ? kokkosPortion()->FarScratch : kokkosSharedMemory();
  if (Realign)
    Pool += Realign - reinterpret_cast<uint64_t>(Pool) % Realign;
  return Pool + Begin;
}

void kokkosFail(const Context &Launch, const uint64_t *Arguments,
                unsigned Count, uint64_t Strings) {
  kokkosSend(*Launch.Messages, Arguments, Count, Strings, Mailbox::Fatal);
  kokkosPortion()->Abort();
  __builtin_unreachable();
}

// For what is shared with the device's library, a thread is a block.
unsigned kokkosThread() { return 0; }
unsigned kokkosBlockSize() { return 1; }
void kokkosFenceSystem() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void kokkosPause() {}
}
