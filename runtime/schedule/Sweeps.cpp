// In
//
//   parallel_for(n, [=](int i) { q(i, 0) = q(i, 1) = q(i, 2) = 0; });
//
// the three stores have stride 24 and stretches [0, 8), [8, 16) and [16, 24).
// Together they are as long as the stride, so they leave no gap and q need not
// be uploaded; and no longer than it, so no two iterations meet. With more
// indices, each stride is compared with the span of all the smaller ones.

#include "runtime/schedule/Sweeps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;

static Wide magnitude(Wide X) { return X < 0 ? -X : X; }

Wide SweepGeometry::steps(int D) const {
  return std::uint64_t(Bounds.Upper[D]) - std::uint64_t(Bounds.Lower[D]) - 1;
}

Range SweepGeometry::hull(const Sweep &S) const {
  if (!S.IsAffine)
    return S.Limits;
  Wide Low = S.Begin;
  Wide High = S.End;
  for (int D = 0; D < Rank; ++D)
    (S.Strides[D] < 0 ? Low : High) += S.Strides[D] * steps(D);
  auto Clamp = [&](Wide At) -> size_t {
    return std::clamp<Wide>(At, S.Limits.Begin, S.Limits.End);
  };
  return {Clamp(Low), Clamp(High)};
}

/// Whether \p Holds for each stride and the span of all the smaller ones.
bool SweepGeometry::eachStride(const Sweep &S,
                               function_ref<bool(Wide, Wide)> Holds) const {
  SmallVector<std::pair<Wide, Wide>, MaxRank> Moves;
  for (int D = 0; D < Rank; ++D)
    if (steps(D) > 0)
      Moves.emplace_back(magnitude(S.Strides[D]), steps(D));
  sort(Moves);
  Wide Span = S.End - S.Begin;
  for (const auto [Stride, Steps] : Moves) {
    if (!Holds(Stride, Span))
      return false;
    Span += Stride * Steps;
  }
  return true;
}

bool SweepGeometry::conflict(const Sweep &Write, const Sweep &Other) const {
  if (hull(Write).within(hull(Other)).empty() ||
      (Write.Kind == Access::Atomic && Other.Kind == Access::Atomic))
    return false;
  if (!Write.IsAffine || !Other.IsAffine || Write.Strides != Other.Strides)
    return true;
  Sweep Both = Write;
  Both.Begin = std::min(Write.Begin, Other.Begin);
  Both.End = std::max(Write.End, Other.End);
  return !eachStride(Both,
                     [](Wide Stride, Wide Span) { return Stride >= Span; });
}

bool SweepGeometry::staysPut(const Sweep &S) const {
  return (S.IsExact ||
          any_of(S.Strides, [](std::int64_t Stride) { return Stride != 0; })) &&
         any_of(seq(Rank), [&](int D) { return steps(D) && !S.Strides[D]; });
}

bool SweepGeometry::conflictInRow(const Sweep &Write, const Sweep &Other,
                                  int Along) const {
  Box Row = Bounds;
  for (int D = 0; D < Rank; ++D)
    if (D != Along)
      Row.Upper[D] = Row.Lower[D] + 1;
  return SweepGeometry(Row, Rank).conflict(Write, Other);
}

bool SweepGeometry::conflictAcrossRows(const Sweep &Write, const Sweep &Other,
                                       int Along) const {
  // Rows may be interleaved, as in LayoutLeft. Then take out a move along the
  // row.
  if (const Wide Stride = Write.Strides[Along], Gap = Other.Begin - Write.Begin;
      Stride != 0 && Gap % Stride == 0 &&
      magnitude(Gap / Stride) <= steps(Along)) {
    Sweep Level = Other;
    Level.Begin -= Gap;
    Level.End -= Gap;
    if (!conflict(Write, Level))
      return false;
  }
  Box Starts = Bounds;
  Starts.Upper[Along] = Starts.Lower[Along] + 1;
  auto WholeRow = [&](Sweep S) {
    (S.Strides[Along] < 0 ? S.Begin : S.End) += S.Strides[Along] * steps(Along);
    return S;
  };
  return SweepGeometry(Starts, Rank).conflict(WholeRow(Write), WholeRow(Other));
}

std::vector<Sweep> kokkos_clang::joinSureWrites(std::vector<Sweep> Sweeps) {
  erase_if(Sweeps, [](const Sweep &S) {
    return S.Kind != Access::MustWrite || !S.IsExact;
  });
  sort(Sweeps, [](const Sweep &A, const Sweep &B) {
    return std::tie(A.Through, A.Strides, A.Begin) <
           std::tie(B.Through, B.Strides, B.Begin);
  });
  std::vector<Sweep> Joined;
  for (const Sweep &S : Sweeps) {
    if (!Joined.empty() && Joined.back().Through == S.Through &&
        Joined.back().Strides == S.Strides && S.Begin <= Joined.back().End)
      Joined.back().End = std::max(Joined.back().End, S.End);
    else
      Joined.push_back(S);
  }
  return Joined;
}

bool SweepGeometry::isDense(const Sweep &S) const {
  return eachStride(S, [](Wide Stride, Wide Span) { return Stride <= Span; });
}

std::vector<std::pair<std::uint32_t, Range>>
SweepGeometry::overwritten(std::vector<Sweep> Sweeps) const {
  std::vector<std::pair<std::uint32_t, Range>> Dense;
  for (const Sweep &S : joinSureWrites(std::move(Sweeps)))
    if (isDense(S))
      Dense.emplace_back(S.Through, hull(S));
  return Dense;
}

bool kokkos_clang::isHarmless(const Hazard &Pair,
                              ArrayRef<std::optional<Affine>> Values,
                              std::optional<std::int64_t> Length, Wide Shift) {
  auto IsKnown = [&](std::uint32_t Which) { return Values[Which].has_value(); };
  auto IsFixed = [&](std::uint32_t Which) {
    return Values[Which] && Values[Which]->Hull.isPoint();
  };
  const ArrayRef InnerStrides(Pair.InnerStrides, Pair.InnerLoops);
  if (!all_of(Pair.Strides, IsFixed) || !all_of(InnerStrides, IsFixed) ||
      !all_of(Pair.Offsets, IsKnown) || !all_of(Pair.Bytes, IsKnown) ||
      Values[Pair.Strides[0]]->Hull.Low != Values[Pair.Strides[1]]->Hull.Low)
    return false;

  struct Move {
    Wide Stride;
    Wide Steps;
    bool IsTheRange;
  };
  auto MoveOf = [&](std::uint32_t Stride, std::optional<std::int64_t> Count,
                    bool IsTheRange) {
    constexpr Wide Endless = Wide(1) << 48;
    return Move{magnitude(Values[Stride]->Hull.Low),
                Count ? std::clamp<Wide>(*Count - Wide(1), 0, Endless)
                      : Endless,
                IsTheRange};
  };
  SmallVector<Move, 4> Moves{MoveOf(Pair.Strides[0], Length, true)};
  for (auto [Stride, Count] : zip(InnerStrides, Pair.InnerLengths))
    Moves.push_back(MoveOf(
        Stride,
        Values[Count] ? std::optional(Values[Count]->Hull.High) : std::nullopt,
        false));
  Wide Travel = 0;
  for (const Move &Each : Moves)
    Travel += Each.Stride * Each.Steps;

  Wide Low[2];
  Wide High[2];
  for (int Which = 0; Which < 2; ++Which) {
    const Interval Offset = Values[Pair.Offsets[Which]]->Hull;
    Low[Which] = Offset.Low + Which * Shift;
    High[Which] =
        Offset.High + Which * Shift + Values[Pair.Bytes[Which]]->Hull.High;
  }
  if (High[0] + Travel <= Low[1] || High[1] + Travel <= Low[0])
    return true;

  // An inner loop may meet itself, so long as it stays within one iteration's
  // reach.
  sort(Moves, [](const Move &A, const Move &B) { return A.Stride < B.Stride; });
  Wide Span = std::max(High[0], High[1]) - std::min(Low[0], Low[1]);
  bool MustClear = false;
  for (const Move &Each : Moves) {
    MustClear |= Each.IsTheRange;
    if (MustClear && Each.Steps > 0 && Each.Stride < Span)
      return false;
    Span += Each.Stride * Each.Steps;
  }
  return true;
}
