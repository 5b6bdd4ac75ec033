#include "runtime/optimizer/Gaps.h"

using namespace llvm;
using namespace kokkos_clang;

std::optional<std::vector<Gaps>>
kokkos_clang::gapsAround(const Cover &Cells, const Allocation &Owner) {
  const Sweep &Moves = Cells.Moves;
  const Range Hull = Cells.hull();
  const size_t First = Hull.Begin - reinterpret_cast<size_t>(Owner.Data);
  // The device's copy is whole pages.
  const size_t All = alignTo(Owner.Bytes, 8);
  // A small kernel saves a launch, which is worth more than its traffic.
  constexpr size_t SmallBytes = 256 << 10;
  const size_t Allowed = std::clamp<size_t>(
      Cells.bytes() / 2, std::min(2 * Cells.bytes() + 2048, SmallBytes),
      INT32_MAX);
  if (Owner.SlotBytes || Cells.bytes() > All || Moves.Begin != Hull.Begin ||
      All - Cells.bytes() > Allowed)
    return std::nullopt;

  std::vector<Gaps> Found;
  size_t Span = Moves.End - Moves.Begin;
  size_t Unaligned = First | Span;
  const SmallVector<int, MaxRank> Moving = Cells.Over.moves(Moves);
  for (auto [Level, D] : enumerate(Moving)) {
    const std::int64_t Stride = Moves.Strides[D];
    if (Stride < static_cast<std::int64_t>(Span))
      return std::nullopt;
    Gaps &After = Found.emplace_back(
        Gaps{.Offset = std::int64_t(First + Span), .Words = Stride - Span});
    for (auto [Place, Outer] : enumerate(drop_begin(Moving, Level))) {
      After.Counts[Place] = Cells.Over.extent(Outer) - (Place == 0);
      After.Strides[Place] = Moves.Strides[Outer];
    }
    Span += Stride * (Cells.Over.extent(D) - 1);
    Unaligned |= Stride;
  }
  const size_t WordBytes = MinAlign(Unaligned, 8);
  if (WordBytes < 4 || Span != Hull.size() || First + Span > All)
    return std::nullopt;
  Found.push_back({.Words = First});
  Found.push_back(
      {.Offset = std::int64_t(First + Span), .Words = All - First - Span});
  erase_if(Found, [](const Gaps &Each) { return Each.Words == 0; });
  for (Gaps &Each : Found)
    Each.Words /= Each.WordBytes = WordBytes;
  return Found;
}
