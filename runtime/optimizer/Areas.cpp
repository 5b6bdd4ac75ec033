// Fusing runs all the stages of one iteration before the next iteration's, and
// iterations in any order. So wherever one stage writes what another touches,
// it must be the same iteration that does both, or else the reader must be able
// to do without the write:
//
//   b(i) = a(i - 1) + a(i + 1);   // a's cells are read as they were
//   a(i) = b(i) + b(i - 1);       // b(i) is its own; b(i - 1) is recomputed

#include "runtime/optimizer/Areas.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;

bool kokkos_clang::isWorthCoalescing(const Group &Stages,
                                     const FoundArea &Found) {
  // Narrower cells gain nothing, as measured; wider ones would not fit.
  constexpr unsigned MinBytes = 40;
  constexpr unsigned MaxBytes = 160;
  const unsigned Granules = Found.cellBytes() / Found.Granule;
  return Stages.Allowed.Coalescing && !Stages.Allowed.OnPool &&
         Stages.IsFixed && !Stages.isScan(Stages.Members.size() - 1) &&
         Found.Granule >= 4 && Granules <= WarpSize &&
         popcount(Found.Stored) * Found.Granule >= MinBytes &&
         Found.cellBytes() <= MaxBytes &&
         isUInt<31>(Found.Hull.size() / Found.Granule) &&
         Found.Owners.geometry().hull(Found.Cell).Begin == Found.Cell.Begin;
}

static std::vector<FoundArea> partition(const Group &Stages) {
  auto Order = to_vector(seq<unsigned>(Stages.Touches.size()));
  sort(Order, [&](unsigned A, unsigned B) {
    return Stages.Touches[A].Hull.Begin < Stages.Touches[B].Hull.Begin;
  });
  std::vector<FoundArea> Areas;
  for (const unsigned Place : Order) {
    const Range Hull = Stages.Touches[Place].Hull;
    if (Areas.empty() || !Areas.back().Hull.overlaps(Hull))
      Areas.emplace_back();
    Areas.back().Hull = Areas.back().Hull.hull(Hull);
    Areas.back().Touches.push_back(Place);
  }
  // A recipe must not depend on which View has the lower address.
  for (FoundArea &Each : Areas) {
    sort(Each.Touches);
    Each.Anchor = Each.Touches.front();
  }
  sort(Areas, [](const FoundArea &A, const FoundArea &B) {
    return A.Anchor < B.Anchor;
  });
  return Areas;
}

namespace {

class Router {
public:
  Router(const Group &Stages, FoundArea &Found, MutableArrayRef<Route> Routes)
      : Stages(Stages), Found(Found), Routes(Routes) {}

  bool isWritten() const {
    return any_of(touches(),
                  [](const Touch &Each) { return Each.Moves.writes(); });
  }
  bool routeToCells();
  bool isWorthGathering() const;
  bool isSafeAsWritten() const;

private:
  auto touches() const -> SmallVector<std::reference_wrapper<const Touch>, 16> {
    SmallVector<std::reference_wrapper<const Touch>, 16> All;
    for (const unsigned Place : Found.Touches)
      All.emplace_back(Stages.Touches[Place]);
    return All;
  }
  bool findCell();
  bool routeTouch(const Touch &Each, Route &Way);
  std::optional<Wide> placeInStride(const Touch &Each) const;

  const Group &Stages;

  FoundArea &Found;
  MutableArrayRef<Route> Routes;
  /// A bit for each stage that writes it.
  std::uint64_t Writers = 0;
};

} // namespace

bool Router::findCell() {
  Sweep &Cell = Found.Cell;
  for (const unsigned Place : Found.Touches) {
    const Touch &Each = Stages.Touches[Place];
    if (Each.Form != Access::Plain)
      return false;
    if (!Each.Moves.writes())
      continue;
    if (!Each.Moves.IsExact || Stages.isScan(Each.Stage) ||
        (Writers && (Each.Moves.Strides != Cell.Strides ||
                     !Found.Owners.matches(Stages.Spaces[Each.Stage]))))
      return false;
    if (!Writers) {
      Cell = Each.Moves;
      Found.Anchor = Place;
      Found.Owners = Stages.Spaces[Each.Stage];
    }
    Cell.Begin = std::min(Cell.Begin, Each.Moves.Begin);
    Cell.End = std::max(Cell.End, Each.Moves.End);
    Writers |= 1ULL << Each.Stage;
  }
  // Every cell is loaded and stored, even one that a condition kept the program
  // from.
  Cell.Limits = {0, SIZE_MAX};
  const SweepGeometry Geometry = Found.Owners.geometry();
  return Cell.End - Cell.Begin <= MaxCellBytes &&
         !Geometry.conflict(Cell, Cell) &&
         Found.Hull.contains(Geometry.hull(Cell)) &&
         Stages.Touches[Found.Anchor].Array.contains(Geometry.hull(Cell));
}

/// How far past the start of a cell \p Each always is, or of where one would be
/// if the box went on.
std::optional<Wide> Router::placeInStride(const Touch &Each) const {
  const auto &Strides = Found.Cell.Strides;
  const SmallVector<int, MaxRank> Moving = Found.Owners.moves(Found.Cell);
  const std::int64_t Unit = Moving.empty() ? 0 : Strides[Moving.front()];
  if (Unit <= 0 || Each.Steps.Modulus % Unit != 0 ||
      any_of(Moving, [&](int D) { return Strides[D] % Unit != 0; }) ||
      !isUInt<31>(Found.Hull.size() / Unit))
    return std::nullopt;
  const Wide Place =
      ((Each.Steps.Remainder - Found.Cell.Begin) % Unit + Unit) % Unit;
  return Place + Each.Bytes <= Unit ? std::optional(Place) : std::nullopt;
}

bool Router::routeTouch(const Touch &Each, Route &Way) {
  const Sweep &Cell = Found.Cell;
  const Space &Own = Stages.Spaces[Each.Stage];
  const Sweep Moves = Found.Owners.restart(Each.Moves, Own);
  Way.Bytes = Each.Bytes;
  if (Moves.IsExact && Found.Owners.contains(Own) &&
      Moves.Strides == Cell.Strides && Cell.Begin <= Moves.Begin &&
      Moves.End <= Cell.End) {
    Way.TheKind = Stages.isScan(Each.Stage) ? Route::AsWritten : Route::Own;
    Way.Offset = Moves.Begin - Cell.Begin;
    return true;
  }
  const std::optional<Wide> Place = placeInStride(Each);
  const bool MissesCells =
      !Each.Hull.overlaps(Found.Owners.geometry().hull(Cell)) ||
      Place >= Cell.End - Cell.Begin;
  if (MissesCells)
    return true;
  if (Stages.isScan(Each.Stage) || Writers >> Each.Stage & 1)
    return false;
  if ((Writers & maskTrailingOnes<std::uint64_t>(Each.Stage)) == 0)
    return Found.IsReadAsItWas = true;
  Way.TheKind = Route::Recomputed;
  Way.Offset = Place.value_or(0);
  return Stages.IsFixed && Place &&
         *Place + Each.Bytes <= Cell.End - Cell.Begin;
}

bool Router::routeToCells() {
  if (Stages.Over.Traits.TheDomain == Domain::Team || !findCell())
    return false;
  const Sweep &Cell = Found.Cell;
  std::uint64_t Unaligned = static_cast<std::uint64_t>(Cell.Begin | Cell.End);
  for (const int D : Found.Owners.moves(Cell))
    Unaligned |= Cell.Strides[D];
  for (const unsigned Place : Found.Touches) {
    Route &Way = Routes[Place];
    if (Stages.Touches[Place].Bytes == 0 ||
        !routeTouch(Stages.Touches[Place], Way))
      return false;
    if (Way.TheKind != Route::AsWritten)
      Unaligned |= Way.Offset | Way.Bytes;
  }
  Found.Granule = MinAlign(Unaligned, 8);
  if (Found.cellBytes() / Found.Granule > MaxGranules)
    return false;
  std::uint64_t InUse = 0;
  for (const unsigned Place : Found.Touches) {
    if (Routes[Place].TheKind == Route::AsWritten)
      continue;
    const Access::Kind Kind = Stages.Touches[Place].Moves.Kind;
    Found.Stored |= Kind == Access::Read ? 0 : Found.granulesOf(Routes[Place]);
    Found.IsRead |= Kind == Access::Read;
    InUse |= Kind == Access::MayWrite ? 0 : Found.granulesOf(Routes[Place]);
  }
  // A store that seldom runs would become a load and a store that always do.
  return (Found.Stored & ~InUse) == 0 ||
         (!Found.IsRead && isWorthCoalescing(Stages, Found)) ||
         Stages.Touches[Found.Touches.front()].Stage !=
             Stages.Touches[Found.Touches.back()].Stage;
}

bool Router::isWorthGathering() const {
  const Touch &First = Stages.Touches[Found.Touches.front()];
  const size_t MaxBytes = Stages.Allowed.OnPool ? 256 << 10 : 16 << 10;
  const std::uint64_t MinIterations = Stages.Allowed.OnPool ? 256 : 4096;
  const std::uint64_t AdditionsPerBin = Stages.Allowed.OnPool ? 2 : 8;
  const bool HasTeams = Stages.Over.Traits.TheDomain == Domain::Team;
  return Stages.Allowed.Bins && First.Form >= Access::AddsInt &&
         (!HasTeams || Stages.Allowed.OnPool) &&
         all_of(touches(),
                [&](const Touch &Each) { return Each.Form == First.Form; }) &&
         Found.Hull.size() <= MaxBytes &&
         (Found.Hull.Begin | Found.Hull.End) % First.Bytes == 0 &&
         Stages.Over.Iterations *
                 (HasTeams ? Stages.model()->Call.TeamSize : 1) >=
             std::max(MinIterations,
                      Found.Hull.size() / First.Bytes * AdditionsPerBin);
}

bool Router::isSafeAsWritten() const {
  const auto All = touches();
  auto InWholeBox = [&](const Touch &Each) {
    Sweep Moves = Stages.Over.restart(Each.Moves, Stages.Spaces[Each.Stage]);
    // Only additions of integers may pass each other.
    if (Each.Form >= Access::AddsFloat)
      Moves.Kind = Access::MayWrite;
    return Moves;
  };
  for (const Touch &Write : All)
    for (const Touch &Other : All) {
      if (!Write.Moves.writes() || Write.Stage == Other.Stage)
        continue;
      if (Write.Form != Other.Form || Write.Form == Access::Fixed ||
          Stages.Over.geometry().conflict(InWholeBox(Write), InWholeBox(Other)))
        return false;
    }
  return true;
}

Obstacle kokkos_clang::findAreas(const Group &Stages, Routing &Into) {
  Into.Areas = partition(Stages);
  Into.Routes.resize(Stages.Touches.size());
  const BoundLaunch *Model = Stages.model();
  const bool IsFor = !Model || Model->traits().ThePattern == Pattern::For;
  unsigned BinAreas = 0;
  for (auto [Number, Found] : enumerate(Into.Areas)) {
    auto RouteAsWritten = [&] {
      for (const unsigned Place : Found.Touches)
        Into.Routes[Place] = {Route::AsWritten, std::uint32_t(Number)};
    };
    RouteAsWritten();
    Router Routes(Stages, Found, Into.Routes);
    if (!Routes.isWritten())
      continue;
    if (Routes.routeToCells()) {
      Found.Kind = Area::Cells;
      continue;
    }
    RouteAsWritten();
    Found.Kind = Area::Written;
    Found.Stored = 0;
    if (!Routes.isSafeAsWritten())
      return Obstacle::Dependence;
    if (constexpr unsigned MaxBinAreas = 3;
        !Routes.isWorthGathering() || ++BinAreas > MaxBinAreas)
      continue;
    // Their blocks are fixed by their trees, and publish before they could add
    // up.
    if (!IsFor &&
        Stages.Touches[Found.Anchor].Stage + 1 < Stages.Members.size())
      return Obstacle::Costly;
    if (IsFor) {
      Found.Kind = Area::Bins;
      Found.Granule = Stages.Touches[Found.Anchor].Bytes;
    }
  }
  return Obstacle::None;
}
