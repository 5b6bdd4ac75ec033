// Chooses how many lanes a member gets. Enough to cover its longest range keeps
// a small league busy; a large league fills the GPU anyway, and does better
// with a warp to a team, which needs no block-wide barrier. All follows from
// the call's own numbers, so nested reductions repeat bit for bit.

#include "runtime/schedule/Shapes.h"

#include "runtime/pool/Pool.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace kokkos_clang;
using std::uint64_t;

/// What a block may have without asking the driver for more.
static constexpr uint64_t MaxSharedBytes = 48 << 10;
static constexpr uint64_t MaxFarScratchBytes = 1 << 30;
static constexpr unsigned WarpBits = 5;

static bool grantScratch(const Launch &Call, const Plan &Planned,
                         TeamLayout &Team) {
  const uint64_t OnStock = pool::scratchBytes(Call);
  for (const int Level : {0, 1}) {
    const std::optional<uint64_t> Taken = Planned.ScratchTaken[Level];
    // On the CPU, a kernel that takes too much gets the null that it expects.
    if (Taken > OnStock)
      return false;
    constexpr uint64_t Slack = 1024;
    const uint64_t Asked = Call.ScratchBytes[Level];
    // Stock Kokkos serves both levels from one buffer.
    const uint64_t Guess =
        Level ? OnStock
              : std::min(OnStock, Asked + Call.ScratchBytes[1] + Slack);
    Team.ScratchBytes[Level] =
        alignTo(Taken == 0 ? 0 : std::max(Taken.value_or(Guess), Asked), 64);
  }
  return true;
}

static void chooseLanes(const Launch &Call, const Plan &Planned,
                        TeamLayout &Team) {
  // Every lane repeats the code outside the ranges.
  constexpr double SmallShare = 0.05;
  if (Planned.NestedInstructions < SmallShare * Planned.Instructions &&
      !is_contained(Planned.RangeLengths, std::nullopt))
    return;
  const ArrayRef<NestedRange> Ranges = Call.Code->Ranges;
  auto Spreads = [&](size_t Which) { return Team.Spreads >> Which & 1; };
  auto BitsFor = [&](size_t Which, uint64_t IfUnknown) {
    const uint64_t Length = std::max<std::int64_t>(
        Planned.RangeLengths[Which].value_or(IfUnknown), 1);
    return Log2_64_Ceil(
        Ranges[Which].IsOverTeam ? divideCeil(Length, Team.Members) : Length);
  };
  unsigned Inner = 0;
  for (auto [Which, Each] : enumerate(Ranges))
    if (Each.Parent && Spreads(Which))
      Inner = std::max(Inner, std::min(BitsFor(Which, 8), WarpBits));
  unsigned Lanes = Inner;
  for (auto [Which, Each] : enumerate(Ranges)) {
    const bool HasInner = any_of(
        Ranges, [&](const NestedRange &R) { return R.Parent == Which + 1; });
    if (!Each.Parent && Spreads(Which))
      Lanes =
          std::max(Lanes, BitsFor(Which, WarpSize) + (HasInner ? Inner : 0));
  }

  const unsigned Wanted = Lanes;
  const unsigned MemberBits = Log2_32_Ceil(Team.Members);
  const unsigned BlockBits = Log2_32(BlockSize);
  Lanes = std::min({Lanes, BlockBits - std::min(MemberBits, BlockBits),
                    Team.Members > 1 ? WarpBits : BlockBits});
  constexpr uint64_t FullGpu = 1 << 19;
  constexpr uint64_t SharedBytesPerThread = 64;
  constexpr unsigned MaxStepBits = 7;
  while (Lanes > WarpBits &&
         uint64_t(Call.Bounds.Upper[0]) << (Lanes - 1) >= FullGpu &&
         Team.ScratchBytes[0] <= SharedBytesPerThread << (Lanes - 1) &&
         Wanted - Lanes < MaxStepBits)
    --Lanes;
  Team.LaneBits = Lanes;
  Team.InnerBits = std::min(Inner, Lanes);
}

Reason kokkos_clang::layOutTeams(const Launch &Call, const Plan &Planned,
                                 uint64_t Spreads, Layout &Into) {
  TeamLayout &Team = Into.Team;
  Team.Members = Call.TeamSize;
  Team.Spreads = Spreads;
  if (!grantScratch(Call, Planned, Team))
    return Reason::TeamTooLarge;
  chooseLanes(Call, Planned, Team);

  const unsigned Threads = Team.Members << Team.LaneBits;
  const bool SharesBlock = Threads <= WarpSize;
  const uint64_t SlotBytes =
      SharesBlock ? 0
                  : divideCeil(Threads, WarpSize) *
                        std::max(Call.Code->Traits->SlotBytes, 4U);
  const uint64_t SharedBytes = alignTo(Team.ScratchBytes[0] + SlotBytes, 64);
  if (SharedBytes > MaxSharedBytes)
    return Reason::TeamTooLarge;
  Team.SharedBytes = SharedBytes;
  Team.PitchBits = Log2_32_Ceil(Threads);
  const uint64_t League = Call.Bounds.Upper[0];
  const uint64_t MaxTeams = std::max<uint64_t>(
      MaxFarScratchBytes / std::max<uint64_t>(Team.ScratchBytes[1], 1), 1);
  Team.TeamsPerBlock =
      !SharesBlock
          ? 1
          : std::min({uint64_t{BlockSize / 2} >> Team.PitchBits,
                      MaxSharedBytes / std::max<uint64_t>(SharedBytes, 1),
                      std::max<uint64_t>(League, 1), MaxTeams});

  LaunchShape &Shape = Into.Shape;
  Shape.Threads = SharesBlock ? Team.TeamsPerBlock << Team.PitchBits : Threads;
  Shape.Blocks = std::min(divideCeil(League, Team.TeamsPerBlock),
                          MaxTeams / Team.TeamsPerBlock);
  Shape.SharedBytes = Team.TeamsPerBlock * SharedBytes;
  Shape.Cooperates = Threads > 1;
  Into.FarScratchBytes =
      uint64_t{Shape.Blocks} * Team.TeamsPerBlock * Team.ScratchBytes[1];
  return Reason::None;
}

bool kokkos_clang::layOutTeamsForPool(const Launch &Call, const Plan &Planned,
                                      Layout &Into) {
  TeamLayout &Team = Into.Team;
  // Nothing on the pool checks what a team takes.
  if (!Planned.ScratchTaken[0] || !Planned.ScratchTaken[1] ||
      !grantScratch(Call, Planned, Team))
    return false;
  Team.Members = Into.Shape.Threads = Call.TeamSize;
  const uint64_t SharedBytes =
      alignTo(Team.ScratchBytes[0] + divideCeil(Team.Members, WarpSize) *
                                         Call.Code->Traits->SlotBytes,
              64) +
      boardBytes(Team.Members);
  Team.SharedBytes = Into.Shape.SharedBytes = SharedBytes;
  Into.FarScratchBytes = Team.ScratchBytes[1];
  return isUInt<32>(SharedBytes);
}
