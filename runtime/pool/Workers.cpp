// A team that fits in the threads gets one for each member, as on stock Kokkos.
// A larger one runs on a single thread, its members as fibers that take turns
// at each barrier.

#include "runtime/pool/Workers.h"

#include "runtime/pool/Pool.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <barrier>
#include <deque>
#include <memory>
#include <omp.h>
#include <vector>

using namespace kokkos_clang;
using namespace kokkos_clang::pool;
using boost::context::fiber;
using std::uint64_t;

size_t pool::scratchBytes(const Launch &Call) {
  // Kokkos sets this much aside as it starts.
  constexpr size_t LeastPerThread = 1024;
  return llvm::alignTo(std::max(Call.ScratchBytes[0] + Call.ScratchBytes[1],
                                LeastPerThread * std::max(Call.Threads, 1)),
                       sizeof(CacheLine));
}

namespace {

struct Buffer {
  char *reserve(size_t Bytes) {
    if (const size_t Wanted = Bytes / sizeof(CacheLine) + 1; Lines < Wanted)
      Memory = std::make_unique_for_overwrite<CacheLine[]>(Lines = Wanted);
    return Memory[0].Bytes;
  }

  std::unique_ptr<CacheLine[]> Memory;
  size_t Lines = 0;
};

thread_local Buffer Spare;

/// What the members of one team share. Its memory is kept for the thread's next
/// team.
class TeamMemory {
public:
  explicit TeamMemory(const Launch &Call)
      : Bytes(scratchBytes(Call)), Own(std::exchange(Spare, {})) {
    Own.reserve(2 * Bytes + Call.TeamSize * sizeof(void *));
  }
  TeamMemory(const TeamMemory &) = delete;
  ~TeamMemory() { Spare = std::move(Own); }

  Seat seat(int Rank, void (*Barrier)(const Seat &)) const {
    char *Start = Own.Memory[0].Bytes;
    return {Rank,
            {Start, Start + Bytes},
            Bytes,
            reinterpret_cast<const void **>(Start + 2 * Bytes),
            Barrier};
  }

private:
  size_t Bytes;
  Buffer Own;
};

struct ThreadSeat : Seat {
  std::barrier<> *Together;
};

struct FiberSeat : Seat {
  mutable fiber Scheduler;
};

} // namespace

char *pool::threadScratch(size_t Bytes) { return Spare.reserve(Bytes); }

static void runOnFibers(const Launch &Call, const TeamMemory &Memory,
                        uint64_t First, uint64_t End, Stretch Work) {
  constexpr size_t StackBytes = 256 << 10;
  static thread_local boost::context::pooled_fixedsize_stack Stacks(StackBytes);
  // Members finish in any order, so each must find this as it left it.
  const llvm::SaveAndRestore Inside(Running, &Call);
  std::vector<fiber> Members;
  Members.reserve(Call.TeamSize);
  for (int Rank = 0; Rank < Call.TeamSize; ++Rank)
    Members.emplace_back(
        std::allocator_arg, Stacks, [&, Rank](fiber &&Scheduler) {
          const FiberSeat Mine{
              Memory.seat(
                  Rank,
                  [](const Seat &Waiting) {
                    fiber &Back =
                        static_cast<const FiberSeat &>(Waiting).Scheduler;
                    Back = std::move(Back).resume();
                  }),
              std::move(Scheduler)};
          Work(First, End, &Mine);
          return std::move(Mine.Scheduler);
        });
  for (bool AnyLeft = true; std::exchange(AnyLeft, false);)
    for (fiber &Each : Members)
      if (Each)
        AnyLeft |= static_cast<bool>(Each = std::move(Each).resume());
}

/// Runs a stretch, with all the members of its teams, on this thread.
static void runHere(const Launch &Call, uint64_t First, uint64_t End,
                    Stretch Work) {
  if (Call.TeamSize == 0)
    return Work(First, End, nullptr);
  const TeamMemory Memory(Call);
  if (Call.TeamSize > 1)
    return runOnFibers(Call, Memory, First, End, Work);
  const Seat Only = Memory.seat(0, nullptr);
  Work(First, End, &Only);
}

static void spreadOverThreadTeams(const Launch &Call, uint64_t Count,
                                  Stretch Work) {
  struct Team {
    explicit Team(int Size) : Together(Size) {}
    std::barrier<> Together;
    const TeamMemory *Memory = nullptr;
  };
  std::deque<Team> Teams;
  for (int Each = 0; Each < Call.Threads / Call.TeamSize; ++Each)
    Teams.emplace_back(Call.TeamSize);
#pragma omp parallel num_threads(Call.Threads)
  {
    const int TeamCount = omp_get_num_threads() / Call.TeamSize;
    const auto [Number, Rank] = std::div(omp_get_thread_num(), Call.TeamSize);
    // OpenMP may give a region fewer threads than it asks for.
    if (TeamCount == 0 && Rank == 0) {
      runHere(Call, 0, Count, Work);
    } else if (Number < TeamCount) {
      Team &Mine = Teams[Number];
      std::optional<TeamMemory> Memory;
      if (Rank == 0)
        Mine.Memory = &Memory.emplace(Call);
      Mine.Together.arrive_and_wait();
      const ThreadSeat Member{
          Mine.Memory->seat(Rank,
                            [](const Seat &Waiting) {
                              static_cast<const ThreadSeat &>(Waiting)
                                  .Together->arrive_and_wait();
                            }),
          &Mine.Together};
      Work(shareStart(Count, Number, TeamCount),
           shareStart(Count, Number + 1, TeamCount), &Member);
      Mine.Together.arrive_and_wait();
    }
  }
}

void pool::spread(const Launch &Call, uint64_t Count, uint64_t DynamicChunk,
                  Stretch Work) {
  if (Call.Threads == 0)
    return runHere(Call, 0, Count, Work);
  if (Call.TeamSize > 1 && Call.TeamSize <= Call.Threads)
    return spreadOverThreadTeams(Call, Count, Work);
  if (Call.DynamicSchedule) {
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(Call.Threads)
    for (uint64_t First = 0; First < Count; First += DynamicChunk)
      runHere(Call, First, std::min(First + DynamicChunk, Count), Work);
    return;
  }
#pragma omp parallel num_threads(Call.Threads)
  runHere(Call, shareStart(Count, omp_get_thread_num(), omp_get_num_threads()),
          shareStart(Count, omp_get_thread_num() + 1, omp_get_num_threads()),
          Work);
}
