#include "runtime/optimizer/Recipes.h"

#include "runtime/schedule/KernelState.h"

using namespace llvm;
using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

size_t kokkos_clang::argumentBytes(const Group &Stages) {
  size_t Bytes = ArgumentAlignment;
  for (const unsigned Place : Stages.Members) {
    const BoundLaunch *Bound = Stages.Window[Place].Bound;
    const size_t Pointers = Bound ? Bound->Owners.size() : 2;
    Bytes +=
        2 * Pointers * sizeof(void *) +
        (Bound ? alignTo(Bound->traits().ArgumentBytes, ArgumentAlignment) : 0);
  }
  return Bytes;
}

static void addConstants(std::vector<KnownBytes> &To, size_t Offset,
                         const void *From, size_t Bytes) {
  for (size_t At = 0; At < Bytes; At += sizeof(uint64_t)) {
    To.push_back({uint32_t(Offset + At), sizeof(uint64_t)});
    std::memcpy(&To.back().Value, static_cast<const char *>(From) + At,
                sizeof(uint64_t));
  }
}

static void fixBox(Recipe &Made, const Space &Over, const Grid &Parameters) {
  Made.Traits.HasFixedBox = true;
  Made.Bounds = Over.Bounds;
  addConstants(Made.Constants, 0, &Parameters, offsetof(Grid, Partials));
}

static Layout layOutLine(uint64_t Iterations) {
  Layout Made;
  Made.Parameters.Iterations = Made.Parameters.Axes[0].Extent = Iterations;
  Made.Shape = {uint32_t(divideCeil(Iterations, BlockSize)), BlockSize};
  return Made;
}

namespace {

class RecipeWriter {
public:
  RecipeWriter(const Group &Stages, const Routing &Routed, Item &Into)
      : Stages(Stages), Routed(Routed), Into(Into) {}

  Recipe write();

private:
  uint32_t numberOf(unsigned Stage, unsigned Target, bool IsSpare = false);
  Walk walkOf(const Touch &Through, const Sweep &Moves);
  void addStage(unsigned Number);
  void addArea(const FoundArea &Found);
  void placeArguments();
  void chooseShape();

  const Group &Stages;
  const Routing &Routed;
  Item &Into;
  Recipe Made;
};

} // namespace

uint32_t RecipeWriter::numberOf(unsigned Stage, unsigned Target, bool IsSpare) {
  const char *Pointer = Stages.stage(Stage).pointerOf(Target);
  for (auto [Number, Each] : enumerate(Into.Pointers))
    if (Stages.Window[Each.Place].pointerOf(Each.Target) == Pointer &&
        Each.IsSpare == IsSpare)
      return Number;
  Into.Pointers.push_back({Stages.Members[Stage], Target, IsSpare});
  constexpr uint64_t WidestLoad = 16;
  Made.Alignments.push_back(
      MinAlign(reinterpret_cast<uint64_t>(Pointer), WidestLoad));
  return Into.Pointers.size() - 1;
}

Walk RecipeWriter::walkOf(const Touch &Through, const Sweep &Moves) {
  const unsigned Target = Through.Moves.Through;
  Walk Along{numberOf(Through.Stage, Target)};
  Wide Offset =
      Moves.Begin -
      reinterpret_cast<uint64_t>(Stages.stage(Through.Stage).pointerOf(Target));
  for (int D = 0; D < Stages.Over.Traits.Rank; ++D)
    Offset -= Wide(Along.Strides[D] = Moves.Strides[D]) *
              Stages.Spaces[Through.Stage].Bounds.Lower[D];
  Along.Offset = static_cast<std::int64_t>(Offset);
  return Along;
}

void RecipeWriter::addStage(unsigned Number) {
  Stage &New = Made.Stages.emplace_back();
  if (Stages.IsFixed)
    New.Bounds = Stages.Spaces[Number].Bounds;
  const BoundLaunch *Bound = Stages.stage(Number).Bound;
  for (const auto [Each, Way] : zip(Stages.Touches, Routed.Routes)) {
    if (Each.Stage != Number)
      continue;
    New.Routes.resize(std::max<size_t>(New.Routes.size(), Each.Number + 1));
    New.Routes[Each.Number] = Way;
    if (Bound)
      continue;
    New.Moves.Bytes = Each.Bytes;
    New.Moves.IsCopy = Each.Number;
    (Each.Number ? New.Moves.From : New.Moves.To) = walkOf(Each, Each.Moves);
  }
  if (!Bound)
    return;
  const Kernel &Code = *Bound->Call.Code;
  New.Bitcode = Code.Bitcode;
  for (auto [Target, Each] : enumerate(Bound->Planned->Targets))
    New.Pointers.push_back(
        {Code.Roots[Each.TheRoot].Offset, numberOf(Number, Target)});
  for (auto [Each, Values] : zip(Code.Integers, Code.State->Integers))
    if (Stages.Allowed.Constants && Values.isStable())
      New.Constants.push_back(
          {Each.Offset, Each.Bytes, Bound->Values.bits(Each)});
}

void RecipeWriter::addArea(const FoundArea &Found) {
  Area &New = Made.Areas.emplace_back(Area{.TheKind = Found.Kind, .Start = {}});
  const Touch &Anchor = Stages.Touches[Found.Anchor];
  if (Found.Kind == Area::Bins) {
    New.Start = walkOf(Anchor, {.Limits = {}, .Begin = Found.Hull.Begin});
    New.Bytes = Found.Hull.size();
    New.Granule = Found.Granule;
    New.Form = Anchor.Form;
    Made.Traits.HasBins = true;
  }
  if (Found.Kind != Area::Cells)
    return;
  const SweepGeometry Geometry = Found.Owners.geometry();
  if (Stages.IsFixed)
    New.Owners = Found.Owners.Bounds;
  New.Start = walkOf(Anchor, Found.Cell);
  New.Bytes = Found.cellBytes();
  New.Granule = Found.Granule;
  New.Stored = Found.Stored;
  New.IsWhole = Stages.IsFixed && Geometry.isDense(Found.Cell) &&
                Geometry.hull(Found.Cell).contains(Found.Hull);
  // Bins need the shared memory more.
  New.IsCoalesced = isWorthCoalescing(Stages, Found) &&
                    none_of(Routed.Areas, [](const FoundArea &Each) {
                      return Each.Kind == Area::Bins;
                    });
  if (New.IsCoalesced) {
    New.IsWriteOnly = !Found.IsRead && !Found.Carried;
    Made.CoalescingBytes = std::max<uint32_t>(
        Made.CoalescingBytes,
        WarpSize * coalescingPitch(New.Bytes / New.Granule) * New.Granule);
  }
  if (!Found.Carried)
    return;
  const unsigned Target = Anchor.Moves.Through;
  const Step &Writer = Stages.stage(Anchor.Stage);
  New.Destination = numberOf(Anchor.Stage, Target, /*IsSpare=*/true);
  for (Gaps Each : *Found.Carried) {
    Each.From = New.Start.Pointer;
    Each.To = New.Destination;
    Each.Offset -= Writer.pointerOf(Target) - Writer.ownerOf(Target).Data;
    Made.Carried.push_back(Each);
  }
}

void RecipeWriter::placeArguments() {
  size_t End = Into.Pointers.size() * sizeof(void *);
  for (auto [Number, Each] : enumerate(Made.Stages)) {
    const BoundLaunch *Bound = Stages.stage(Number).Bound;
    if (!Bound)
      continue;
    Each.ArgumentsAt = alignTo(End, ArgumentAlignment);
    End = Each.ArgumentsAt + Bound->traits().ArgumentBytes;
    if (Bound->traits().TheDomain != Domain::Team)
      continue;
    Made.Traits.ContextOffset += Each.ArgumentsAt;
    if (Stages.Allowed.Constants && Bound->Call.Code->State->Shape.isStable())
      addConstants(Made.Constants,
                   sizeof(Grid) + Made.Traits.ContextOffset +
                       offsetof(Context, Team),
                   &Bound->Laid.Team, offsetof(TeamLayout, FarScratch));
  }
  Made.Traits.ArgumentBytes = End;
  Made.Traits.HasLargeParameters = !passesArgumentsInline(Made.Traits);
}

void RecipeWriter::chooseShape() {
  LaunchShape &Shape = Into.Laid.Shape;
  const uint64_t Iterations = Stages.Over.Iterations;
  const BoundLaunch *Model = Stages.model();
  const bool IsFor = Made.Traits.ThePattern == Pattern::For;
  // Too few threads to fill the GPU, and each with much to do.
  constexpr uint64_t FewIterations = 1 << 15;
  constexpr double ManyInstructions = 1000;
  if (Made.Traits.HasBins) {
    constexpr uint64_t MaxBlocks = 4096;
    const uint64_t PerBlock =
        std::max<uint64_t>(Shape.SharedBytes / 4, 4 * BlockSize);
    Shape.Blocks = std::min(divideCeil(Iterations, PerBlock), MaxBlocks);
    Shape.Cooperates = true;
  } else if (Model && Made.Traits.TheDomain != Domain::Team &&
             Iterations <= FewIterations && (IsFor || Into.Laid.MayBeNarrow) &&
             any_of(Stages.Members, [&](unsigned Place) {
               const BoundLaunch *Bound = Stages.Window[Place].Bound;
               return Bound && Bound->Planned->Instructions >= ManyInstructions;
             })) {
    Made.Traits.IsNarrow = true;
    Shape.Threads = WarpSize;
    Shape.Blocks = IsFor ? divideCeil(Iterations, WarpSize)
                         : Shape.Blocks * (BlockSize / WarpSize);
  }
  if (Made.CoalescingBytes) {
    Made.CoalescingAt = alignTo(Shape.SharedBytes, 8);
    Shape.SharedBytes =
        Made.CoalescingAt + Shape.Threads / WarpSize * Made.CoalescingBytes;
    Shape.Cooperates = true;
  }
  Made.Threads = std::max(Shape.Threads, Into.Laid.JoinShape.Threads);
}

Recipe RecipeWriter::write() {
  const BoundLaunch *Model = Stages.model();
  Made.Traits = Model ? Model->traits() : KernelTraits();
  Into.Laid = Model ? Model->Laid : layOutLine(Stages.Over.Iterations);
  if (Model && Stages.Over.Iterations > Model->Laid.Parameters.Iterations) {
    Launch Whole = Model->Call;
    Whole.Bounds = Stages.Over.Bounds;
    if (Stages.Allowed.OnPool)
      layOutForPool(Whole, *Model->Planned, Into.Laid);
    else
      layOut(Whole, *Model->Planned, 0, Into.Laid);
  }
  for (unsigned Number = 0; Number < Stages.Members.size(); ++Number)
    addStage(Number);
  for (const FoundArea &Found : Routed.Areas)
    addArea(Found);
  placeArguments();
  if (Made.Traits.HasBins) {
    Made.BinsAt = Into.Laid.Shape.SharedBytes;
    Into.Laid.Shape.SharedBytes = Made.binBytesBefore(Made.Areas.size());
    Into.Laid.HasBins = true;
  }
  if (Stages.Allowed.OnPool)
    Made.Threads = Into.Laid.Shape.Threads;
  else
    chooseShape();
  if (Stages.IsFixed)
    fixBox(Made, Stages.Over, Into.Laid.Parameters);
  return std::move(Made);
}

Recipe kokkos_clang::writeRecipe(const Group &Stages, const Routing &Routed,
                                 Item &Into) {
  return RecipeWriter(Stages, Routed, Into).write();
}

Recipe kokkos_clang::writeExchange(const std::vector<Gaps> &Carried,
                                   Item &Into) {
  Recipe Made;
  uint64_t Words = 0;
  // Before the exchange, so the copy's target is what will be its source.
  for (Gaps Each : Carried) {
    Each.From = 1;
    Words += Each.allWords();
    Made.Carried.push_back(Each);
  }
  Into.Pointers = {{Into.Members.front(), 0}, {Into.Members.front(), 1}};
  Made.Alignments = {8, 8};
  Made.Stages.emplace_back();
  Made.Traits.ArgumentBytes = 2 * sizeof(void *);
  Made.Threads = BlockSize;
  Into.Laid = layOutLine(Words);
  fixBox(Made, Space::line(Words), Into.Laid.Parameters);
  return Made;
}
