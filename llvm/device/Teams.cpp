// Kernels over teams, and the device's side of what the overlay's TeamMember
// calls. A team of up to a warp of threads shares a block with others, and
// never straddles two warps; a larger one has a block to itself.

#include "Values.h"

using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

static unsigned threadInTeam(const TeamLayout &Team) {
  return kokkosThread() & ((1U << Team.PitchBits) - 1);
}

static unsigned teamInBlock(const TeamLayout &Team) {
  return kokkosThread() >> Team.PitchBits;
}

static uint64_t teamInGrid(const TeamLayout &Team) {
  return uint64_t{kokkosBlock()} * Team.TeamsPerBlock + teamInBlock(Team);
}

static char *sharedMemory(const TeamLayout &Team) {
  // The rounding changes nothing, but shows the alignment.
  return kokkosSharedMemory() +
         teamInBlock(Team) * (Team.SharedBytes / 64 * 64);
}

/// A group starts at a multiple of the next power of two.
static unsigned placeIn(unsigned Group) {
  return kokkosThread() & (Group > 1 ? ~0U >> __builtin_clz(Group - 1) : 0);
}

/// The lanes of this warp that are in the group.
static uint32_t lanesOf(unsigned Group) {
  const unsigned Place = placeIn(Group);
  const unsigned Here = Group - Place / WarpSize * WarpSize;
  return Here >= WarpSize
             ? ~0U
             : ((1U << Here) - 1) << (kokkosThread() - Place) % WarpSize;
}

extern "C" {

int kokkosTeamRank(const Context &Launch, int) {
  return threadInTeam(Launch.Team) >> Launch.Team.LaneBits;
}

unsigned kokkosPlace(const Context &, unsigned Group) { return placeIn(Group); }

void kokkosSync(const Context &, unsigned Group) {
  if (Group > WarpSize)
    kokkosSyncBlock();
  else if (Group > 1)
    kokkosSyncLanes(lanesOf(Group));
}

uint32_t kokkosShuffleInGroup(const Context &, unsigned Group, uint32_t Word,
                              unsigned From) {
  return kokkosShuffle(lanesOf(Group), Word,
                       (kokkosThread() - placeIn(Group) + From) % WarpSize);
}

void *kokkosSlots(const Context &Launch, uint64_t) {
  return sharedMemory(Launch.Team) + Launch.Team.ScratchBytes[0];
}

/// Gives all of a group the \p Words that its first thread has.
void kokkosShare(const Context &Launch, unsigned Group, uint32_t *Words,
                 unsigned Count) {
  if (Group == 1)
    return;
  auto *Slot = static_cast<uint32_t *>(kokkosSlots(Launch, 0));
  for (unsigned Word = 0; Word < Count; ++Word) {
    if (Group <= WarpSize) {
      Words[Word] = kokkosShuffleInGroup(Launch, Group, Words[Word], 0);
      continue;
    }
    if (placeIn(Group) == 0)
      *Slot = Words[Word];
    kokkosSyncBlock();
    Words[Word] = *Slot;
    kokkosSyncBlock();
  }
}

void *kokkosScratch(const Context &Launch, int Level, uint64_t Begin,
                    uint64_t End, uint64_t Realign) {
  const TeamLayout &Team = Launch.Team;
  if (End > (Level ? Team.ScratchBytes[1] : Team.ScratchBytes[0])) {
    const uint64_t Message[] = {
        reinterpret_cast<uint64_t>(
            "a team takes far more level %d scratch than it asked for\n"),
        static_cast<uint64_t>(Level)};
    kokkosFail(Launch, Message, 2, 1);
  }
  char *Pool = Level ? Team.FarScratch + teamInGrid(Team) * Team.ScratchBytes[1]
                     : sharedMemory(Team);
  if (Realign)
    Pool += Realign - reinterpret_cast<uint64_t>(Pool) % Realign;
  return Pool + Begin;
}
}

/// Calls \p Run with the number of each team that this thread is in.
template <class Function>
static void forEachTeam(const Grid &Launch, const void *Arguments,
                        const Function &Run) {
  const auto &Shared = *reinterpret_cast<const Context *>(
      static_cast<const char *>(Arguments) + KokkosTraits.ContextOffset);
  const TeamLayout &Team = Shared.Team;
  const unsigned Threads = Team.Members << Team.LaneBits;
  if (threadInTeam(Team) >= Threads)
    return;
  // A grid has fewer teams than the league only to bound their far scratch.
  const uint64_t Step = uint64_t{kokkosBlockCount()} * Team.TeamsPerBlock;
#pragma nounroll
  for (uint64_t Number = teamInGrid(Team); Number < Launch.Iterations;
       Number += Step) {
    Run(Team, Number);
    if (Number + Step < Launch.Iterations)
      kokkosSync(Shared, Threads);
  }
}

extern "C" void kokkosRunTeams(const Grid &Launch, const void *Arguments) {
  forEachTeam(Launch, Arguments, [&](const TeamLayout &, uint64_t Number) {
    kokkosBody(Arguments, nullptr, Number, 0, 0, 0, 0, 0);
  });
}

extern "C" void kokkosRunTeamsReduce(const Grid &Launch,
                                     const void *Arguments) {
  const bool InRegisters = reducesInRegisters(KokkosTraits);
  if (Launch.JoinsTeams)
    return InRegisters ? kokkosRunReduce(Launch, Arguments)
                       : kokkosRunReduceInMemory(Launch, Arguments);

  forEachTeam(Launch, Arguments, [&](const TeamLayout &Team, uint64_t Number) {
    alignas(64) char Value[MaxLocalValueBytes];
    kokkosInit(Arguments, Value);
    kokkosBody(Arguments, Value, Number, 0, 0, 0, 0, 0);
    kokkosGather(Arguments, Value, Number, 0, 0, 0, 0, 0);
    // Values that are not gathered leave one for each member.
    const unsigned Rank = threadInTeam(Team) >> Team.LaneBits;
    if (threadInTeam(Team) != (InRegisters ? 0 : Rank << Team.LaneBits))
      return;
    const uint64_t Slot = InRegisters ? Number : Number * Team.Members + Rank;
    __builtin_memcpy(Launch.TeamValues + Slot * valueBytes(Launch), Value,
                     valueBytes(Launch));
  });
}
