// With a launch's arguments, each access of a summary becomes a pattern: a
// stretch of bytes that moves by a fixed stride with each index. For
//
//   parallel_for(n, [=](int i) { q(i, 0) = q(i, 1) = q(i, 2) = 0; });
//
// the three stores have stride 24 and stretches [0, 8), [8, 16) and [16, 24).
// Together they are as long as the stride, so they leave no gap and q need not
// be uploaded; and no longer than it, so no two iterations meet.

#include "runtime/schedule/Footprints.h"

#include "common/Evaluate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;
using std::int64_t;

namespace {

using Wide = __int128;

/// One access in one launch. Addresses count from the start of the allocation.
struct Sweep {
  std::uint32_t TheRoot = 0;
  Access::Kind Kind = Access::Read;
  Region View;
  /// If not, it may touch any of the View.
  bool IsAffine = false;
  /// It touches all of its stretch, and not just something within it.
  bool IsExact = false;
  std::array<int64_t, MaxRank> Strides{};
  /// The stretch of the first iteration.
  Wide Begin = 0;
  Wide End = 0;

  bool writes() const { return Kind != Access::Read; }
};

class Planner {
public:
  explicit Planner(const Launch &Call)
      : Bounds(Call.Bounds), Rank(Call.Code->Traits->Rank) {}

  /// The first and last bytes of all iterations, whether in the View or not.
  std::pair<Wide, Wide> reach(const Sweep &S) const {
    std::pair Ends{S.Begin, S.End};
    for (int D = 0; D < Rank; ++D)
      (S.Strides[D] < 0 ? Ends.first : Ends.second) += S.Strides[D] * steps(D);
    return Ends;
  }

  Range hull(const Sweep &S) const {
    if (!S.IsAffine)
      return S.View.Bytes;
    auto Clamp = [&](Wide At) -> size_t {
      return std::clamp<Wide>(At, S.View.Bytes.Begin, S.View.Bytes.End);
    };
    auto [Low, High] = reach(S);
    return {Clamp(Low), Clamp(High)};
  }

  bool leavesNoGap(const Sweep &S) const {
    return eachStride(S, [](Wide Stride, Wide Span) { return Stride <= Span; });
  }

  bool neverMeetsItself(const Sweep &S) const {
    return eachStride(S, [](Wide Stride, Wide Span) { return Stride >= Span; });
  }

  bool conflict(const Sweep &A, const Sweep &B) const {
    if (A.View.Owner != B.View.Owner || hull(A).within(hull(B)).empty() ||
        (A.Kind == Access::Atomic && B.Kind == Access::Atomic))
      return false;
    if (!A.IsAffine || !B.IsAffine || A.Strides != B.Strides)
      return true;
    Sweep Both = A;
    Both.Begin = std::min(A.Begin, B.Begin);
    Both.End = std::max(A.End, B.End);
    return !neverMeetsItself(Both);
  }

  bool staysPut(const Sweep &S) const {
    return any_of(seq(Rank), [&](int D) { return steps(D) && !S.Strides[D]; });
  }

private:
  Wide steps(int D) const {
    return std::uint64_t(Bounds.Upper[D]) - std::uint64_t(Bounds.Lower[D]) - 1;
  }

  /// Whether \p Holds for each stride and the span of all the smaller ones.
  bool eachStride(const Sweep &S, function_ref<bool(Wide, Wide)> Holds) const {
    SmallVector<std::pair<Wide, Wide>, MaxRank> Moves;
    for (int D = 0; D < Rank; ++D)
      if (const Wide Stride = S.Strides[D]; steps(D) > 0)
        Moves.emplace_back(Stride < 0 ? -Stride : Stride, steps(D));
    sort(Moves);
    Wide Span = S.End - S.Begin;
    for (const auto [Stride, Steps] : Moves) {
      if (!Holds(Stride, Span))
        return false;
      Span += Stride * Steps;
    }
    return true;
  }

  const Box &Bounds;
  int Rank;
};

} // namespace

static std::vector<Sweep> findSweeps(const Launch &Call,
                                     const Arguments &Values,
                                     ArrayRef<Region> Views) {
  const Kernel &Code = *Call.Code;
  const auto Nodes =
      evaluate(Code.Nodes, Call.Bounds, Code.Traits->Rank,
               [&](const Node &Argument) { return Values.integer(Argument); });
  std::vector<Sweep> Sweeps;
  for (const Access &Each : Code.Accesses) {
    if (!Views[Each.TheRoot])
      continue;
    Sweep &S =
        Sweeps.emplace_back(Each.TheRoot, Each.TheKind, Views[Each.TheRoot]);
    const std::optional<Affine> &Offset = Nodes[Each.Offset];
    const std::optional<Affine> &Bytes = Nodes[Each.Bytes];
    if (!Offset || !Bytes || Bytes->Hull.Low < 0)
      continue;
    const Wide Start =
        Values.pointer(Code.Roots[Each.TheRoot].Offset) - S.View.Owner->Data;
    S.IsAffine = true;
    S.IsExact = Offset->Rest.isPoint() && Bytes->Hull.isPoint();
    S.Strides = Offset->Strides;
    S.Begin = Start + Offset->Rest.Low;
    S.End = Start + Offset->Rest.High + Bytes->Hull.High;
  }
  return Sweeps;
}

/// Joins the sure writes that move together and touch.
static std::vector<Sweep> joinSureWrites(std::vector<Sweep> Sweeps) {
  erase_if(Sweeps, [](const Sweep &S) {
    return S.Kind != Access::MustWrite || !S.IsExact;
  });
  sort(Sweeps, [](const Sweep &A, const Sweep &B) {
    return std::tie(A.TheRoot, A.Strides, A.Begin) <
           std::tie(B.TheRoot, B.Strides, B.Begin);
  });
  std::vector<Sweep> Joined;
  for (const Sweep &S : Sweeps) {
    if (!Joined.empty() && Joined.back().TheRoot == S.TheRoot &&
        Joined.back().Strides == S.Strides && S.Begin <= Joined.back().End)
      Joined.back().End = std::max(Joined.back().End, S.End);
    else
      Joined.push_back(S);
  }
  return Joined;
}

static void extend(Range &Hull, Range By) {
  if (Hull.empty())
    Hull = By;
  else if (!By.empty())
    Hull = {std::min(Hull.Begin, By.Begin), std::max(Hull.End, By.End)};
}

static bool isReadBack(const Sweep &Write, ArrayRef<Sweep> Sweeps) {
  return any_of(Sweeps, [&](const Sweep &S) {
    return !S.writes() && S.IsExact && S.View.Owner == Write.View.Owner &&
           S.Begin == Write.Begin && S.Strides == Write.Strides;
  });
}

Plan kokkos_clang::makePlan(const Launch &Call, const Arguments &Values,
                            ArrayRef<Region> Views) {
  const Planner Geometry(Call);
  const std::vector<Sweep> Sweeps = findSweeps(Call, Values, Views);
  Plan Made;
  Made.Footprints.resize(Views.size());
  for (const Sweep &S : Sweeps) {
    Footprint &Touched = Made.Footprints[S.TheRoot];
    extend(S.writes() ? Touched.Changed : Touched.Read, Geometry.hull(S));
    if (S.Kind == Access::Atomic)
      extend(Touched.Read, Geometry.hull(S));
    else if (S.writes() && S.IsExact && Geometry.staysPut(S))
      Made.SharesElement |= isReadBack(S, Sweeps);
    Made.LeavesView |= !Call.Code->Roots[S.TheRoot].IsView &&
                       Geometry.hull(S).empty() && S.Begin < S.End;
  }
  for (const Sweep &S : joinSureWrites(Sweeps)) {
    Range &Longest = Made.Footprints[S.TheRoot].Overwritten;
    if (Geometry.leavesNoGap(S) && Geometry.hull(S).size() > Longest.size())
      Longest = Geometry.hull(S);
  }
  Made.IsIndependent =
      Call.Threads <= 1 && none_of(Sweeps, [&](const Sweep &Write) {
        return Write.writes() && any_of(Sweeps, [&](const Sweep &Other) {
                 return Geometry.conflict(Write, Other);
               });
      });
  return Made;
}

const Plan &PlanCache::get(const Launch &Call, const Arguments &Values,
                           ArrayRef<Region> Views) {
  const Kernel &Code = *Call.Code;
  Key Wanted{Call.Threads <= 1};
  for (auto [Each, View] : zip(Code.Roots, Views))
    append_values(
        Wanted, reinterpret_cast<int64_t>(Values.pointer(Each.Offset)),
        View ? reinterpret_cast<int64_t>(View.host()) : 0, View.Bytes.size());
  Wanted.append(Call.Bounds.Lower, Call.Bounds.Lower + Code.Traits->Rank);
  Wanted.append(Call.Bounds.Upper, Call.Bounds.Upper + Code.Traits->Rank);
  for (const Node &Each : Code.Nodes)
    if (Each.TheKind == Node::Argument)
      Wanted.push_back(Values.integer(Each));

  const auto Known =
      find_if(Recent, [&](const auto &Entry) { return Entry.first == Wanted; });
  if (Known != Recent.end()) {
    Recent.splice(Recent.begin(), Recent, Known);
  } else {
    if (constexpr size_t MaxPlans = 32; Recent.size() == MaxPlans)
      Recent.pop_back();
    Recent.emplace_front(std::move(Wanted), makePlan(Call, Values, Views));
  }
  return Recent.front().second;
}
