// Address arithmetic wraps, so whether it is affine depends on the real sizes.
// `a(i + 1)` with an int index over [0, n) is Signed32(Index + 1) * 8. While n
// fits in an int the extension changes nothing, and the result has stride 8;
// past that, all we can say is that it lies somewhere among the ints.

#include "common/Evaluate.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>

using namespace kokkos_clang;
using llvm::ArrayRef;
using std::int64_t;

namespace {

using Value = std::optional<Affine>;
using Wide = __int128;

class Evaluator {
public:
  Evaluator(const Box &Bounds, int Rank) : Bounds(Bounds), Rank(Rank) {}

  Value index(int64_t Dimension) const {
    WideStrides Strides{};
    Strides[Dimension] = 1;
    return make(Strides, Bounds.Lower[Dimension], Bounds.Lower[Dimension]);
  }

  Value between(Wide Low, Wide High) const { return make({}, Low, High); }

  Value add(const Affine &A, const Affine &B) const {
    WideStrides Strides{};
    for (int D = 0; D < Rank; ++D)
      Strides[D] = Wide(A.Strides[D]) + B.Strides[D];
    return make(Strides, Wide(A.Rest.Low) + B.Rest.Low,
                Wide(A.Rest.High) + B.Rest.High);
  }

  Value multiply(const Affine &A, const Affine &B) const {
    if (B.Hull.isPoint())
      return scale(A, B.Hull.Low);
    if (A.Hull.isPoint())
      return scale(B, A.Hull.Low);
    auto [Low, High] = std::minmax(
        {Wide(A.Hull.Low) * B.Hull.Low, Wide(A.Hull.Low) * B.Hull.High,
         Wide(A.Hull.High) * B.Hull.Low, Wide(A.Hull.High) * B.Hull.High});
    return between(Low, High);
  }

  Value either(const Affine &A, const Affine &B) const {
    if (A.Strides != B.Strides)
      return between(std::min(A.Hull.Low, B.Hull.Low),
                     std::max(A.Hull.High, B.Hull.High));
    return make(widen(A), std::min(A.Rest.Low, B.Rest.Low),
                std::max(A.Rest.High, B.Rest.High));
  }

  /// Reads the low \p Width bits as a number no smaller than \p Least.
  Value wrap(const Value &A, unsigned Width, Wide Least) const {
    const Wide Period = Wide(1) << Width;
    if (A) {
      const Wide Shift = ((A->Hull.Low - Least) >> Width) * Period;
      if (A->Hull.High - Shift < Least + Period)
        return make(widen(*A), A->Rest.Low - Shift, A->Rest.High - Shift);
    }
    return between(Least, Least + Period - 1);
  }

  Value divideDown(const Affine &A, int64_t Divisor) const {
    auto Down = [&](int64_t X) { return llvm::divideFloorSigned(X, Divisor); };
    WideStrides Strides{};
    for (int D = 0; D < Rank; ++D) {
      if (A.Strides[D] % Divisor != 0)
        return between(Down(A.Hull.Low), Down(A.Hull.High));
      Strides[D] = A.Strides[D] / Divisor;
    }
    return make(Strides, Down(A.Rest.Low), Down(A.Rest.High));
  }

  Value divide(const Affine &A, const Affine &B) const {
    if (B.Hull.Low <= 0)
      return std::nullopt;
    if (B.Hull.isPoint() && A.Hull.Low >= 0)
      return divideDown(A, B.Hull.Low);
    return between(
        std::min(A.Hull.Low / B.Hull.Low, A.Hull.Low / B.Hull.High),
        std::max(A.Hull.High / B.Hull.Low, A.Hull.High / B.Hull.High));
  }

  Value remainder(const Affine &A, const Affine &B) const {
    if (B.Hull.Low <= 0)
      return std::nullopt;
    if (A.Hull.isPoint() && B.Hull.isPoint())
      return between(A.Hull.Low % B.Hull.Low, A.Hull.Low % B.Hull.Low);
    if (A.Hull.Low >= 0 && A.Hull.High < B.Hull.Low)
      return A;
    return between(A.Hull.Low >= 0 ? 0 : 1 - B.Hull.High, B.Hull.High - 1);
  }

  Value extreme(const Affine &A, const Affine &B, bool Largest) const {
    if (A.Hull.High <= B.Hull.Low)
      return Largest ? B : A;
    if (B.Hull.High <= A.Hull.Low)
      return Largest ? A : B;
    auto Pick = [&](int64_t X, int64_t Y) {
      return (X > Y) == Largest ? X : Y;
    };
    if (A.Strides == B.Strides)
      return make(widen(A), Pick(A.Rest.Low, B.Rest.Low),
                  Pick(A.Rest.High, B.Rest.High));
    return between(Pick(A.Hull.Low, B.Hull.Low),
                   Pick(A.Hull.High, B.Hull.High));
  }

private:
  using WideStrides = std::array<Wide, MaxRank>;

  static bool fits(Wide X) { return X == static_cast<int64_t>(X); }

  static WideStrides widen(const Affine &A) {
    WideStrides Strides{};
    std::ranges::copy(A.Strides, Strides.begin());
    return Strides;
  }

  Value scale(const Affine &A, Wide Factor) const {
    WideStrides Strides = widen(A);
    for (Wide &Stride : Strides)
      Stride *= Factor;
    auto [Low, High] = std::minmax({A.Rest.Low * Factor, A.Rest.High * Factor});
    return make(Strides, Low, High);
  }

  /// Gives nothing unless every value fits in 64 bits.
  Value make(const WideStrides &Strides, Wide Low, Wide High) const {
    if (!fits(Low) || !fits(High))
      return std::nullopt;
    Affine Result;
    Result.Rest = {int64_t(Low), int64_t(High)};
    for (int D = 0; D < Rank; ++D) {
      const Wide Steps =
          std::uint64_t(Bounds.Upper[D]) - std::uint64_t(Bounds.Lower[D]) - 1;
      if (Steps == 0)
        continue;
      if (!fits(Strides[D]) || !fits(Strides[D] * Steps))
        return std::nullopt;
      Result.Strides[D] = int64_t(Strides[D]);
      (Strides[D] < 0 ? Low : High) += Strides[D] * Steps;
    }
    if (!fits(Low) || !fits(High))
      return std::nullopt;
    Result.Hull = {int64_t(Low), int64_t(High)};
    return Result;
  }

  const Box &Bounds;
  int Rank;
};

} // namespace

static Value evaluateBinary(const Evaluator &E, Node::Kind Kind,
                            const Affine &A, const Affine &B) {
  switch (Kind) {
  case Node::Either:
    return E.either(A, B);
  case Node::Add:
    return E.add(A, B);
  case Node::Multiply:
    return E.multiply(A, B);
  case Node::Divide:
    return E.divide(A, B);
  case Node::Remainder:
    return E.remainder(A, B);
  case Node::ShiftRight:
    if (!B.Hull.isPoint() || B.Hull.Low < 0 || B.Hull.Low > 62)
      return std::nullopt;
    return E.divideDown(A, int64_t(1) << B.Hull.Low);
  default:
    return E.extreme(A, B, Kind == Node::Maximum);
  }
}

std::vector<Value> kokkos_clang::evaluate(
    ArrayRef<Node> Nodes, const Box &Bounds, int Rank,
    llvm::function_ref<int64_t(const Node &)> ValueOfArgument) {
  const Evaluator E(Bounds, Rank);
  std::vector<Value> Values(Nodes.size());
  for (size_t I = 0; I < Nodes.size(); ++I) {
    const Node &N = Nodes[I];
    const Value &Left = Values[N.Left];
    const Value &Right = Values[N.Right];
    switch (N.TheKind) {
    case Node::Unknown:
      break;
    case Node::Constant:
      Values[I] = E.between(N.Value, N.Value);
      break;
    case Node::Index:
      Values[I] = E.index(N.Value);
      break;
    case Node::Argument: {
      const int64_t Given = ValueOfArgument(N);
      Values[I] = E.between(Given, Given);
      break;
    }
    case Node::Counter:
      if (Left)
        Values[I] = E.between(0, std::max<int64_t>(Left->Hull.High, 0));
      break;
    case Node::Signed:
      Values[I] = E.wrap(Left, N.Width, -(Wide(1) << (N.Width - 1)));
      break;
    case Node::Unsigned:
      Values[I] = E.wrap(Left, N.Width, 0);
      break;
    default:
      if (Left && Right)
        Values[I] = evaluateBinary(E, N.TheKind, *Left, *Right);
    }
  }
  return Values;
}

static Residue combine(Node::Kind Kind, Residue A, Residue B) {
  auto IsSmall = [](Residue R) {
    return llvm::isUInt<31>(R.Modulus) && llvm::isInt<31>(R.Remainder);
  };
  if (!IsSmall(A) || !IsSmall(B))
    return {};
  const std::uint64_t Common = std::gcd(A.Modulus, B.Modulus);
  if (Kind == Node::Add)
    return {Common, A.Remainder + B.Remainder};
  if (Kind == Node::Either)
    return {std::gcd(Common, std::abs(A.Remainder - B.Remainder)), A.Remainder};
  if (Kind != Node::Multiply)
    return {};
  return {std::gcd(A.Modulus * B.Modulus,
                   std::gcd(A.Modulus * std::abs(B.Remainder),
                            B.Modulus * std::abs(A.Remainder))),
          A.Remainder * B.Remainder};
}

/// Whether \p N extends a value that fits its width as it is.
static bool keepsValue(const Node &N, const Value &Operand) {
  auto Fits = [&](int64_t Each) {
    return N.TheKind == Node::Signed
               ? llvm::isIntN(N.Width, Each)
               : Each >= 0 && llvm::isUIntN(N.Width, Each);
  };
  return (N.TheKind == Node::Signed || N.TheKind == Node::Unsigned) &&
         Operand && Fits(Operand->Hull.Low) && Fits(Operand->Hull.High);
}

std::vector<Residue> kokkos_clang::findResidues(ArrayRef<Node> Nodes,
                                                ArrayRef<Value> Values) {
  std::vector<Residue> Residues(Nodes.size());
  for (size_t I = 0; I < Nodes.size(); ++I) {
    const Value &Form = Values[I];
    if (!Form || !Form->Rest.isPoint()) {
      const Node &N = Nodes[I];
      Residues[I] =
          keepsValue(N, Values[N.Left])
              ? Residues[N.Left]
              : combine(N.TheKind, Residues[N.Left], Residues[N.Right]);
      continue;
    }
    Residues[I] = {0, Form->Rest.Low};
    for (const int64_t Stride : Form->Strides)
      Residues[I].Modulus =
          std::gcd(Residues[I].Modulus, llvm::AbsoluteValue(Stride));
  }
  return Residues;
}
