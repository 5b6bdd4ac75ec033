#include "common/Evaluate.h"

#include "llvm/Support/MathExtras.h"

#include <gtest/gtest.h>
#include <random>

using namespace kokkos_clang;
using std::int64_t;
using std::uint64_t;

static int64_t noArguments(const Node &) { return 0; }

/// Signed32(i + 1) * 8, as `a(i + 1)` is with an int index.
static const std::vector<Node> NextElement = {
    {.TheKind = Node::Index},
    {.Value = 1, .TheKind = Node::Constant},
    {.Left = 0, .Right = 1, .TheKind = Node::Add},
    {.Left = 2, .TheKind = Node::Signed, .Width = 32},
    {.Value = 8, .TheKind = Node::Constant},
    {.Left = 3, .Right = 4, .TheKind = Node::Multiply}};

TEST(Evaluate, KeepsStrideWhileTheIndexFits) {
  const Affine Offset = evaluate(NextElement, {{5}, {100}}, 1, noArguments)
                            .back()
                            .value_or(Affine());
  EXPECT_EQ(Offset.Strides[0], 8);
  EXPECT_EQ(Offset.Hull.Low, 48);
  EXPECT_EQ(Offset.Hull.High, 800);
}

TEST(Evaluate, LosesStrideWhenTheIndexWraps) {
  const Affine Offset =
      evaluate(NextElement, {{0}, {1LL << 31}}, 1, noArguments)
          .back()
          .value_or(Affine());
  EXPECT_EQ(Offset.Strides[0], 0);
  EXPECT_EQ(Offset.Hull.Low, INT32_MIN * 8LL);
}

/// One value that the machine could compute for \p N, if any.
static std::optional<int64_t> execute(const Node &N, int64_t A, int64_t B,
                                      const int64_t *Index, uint64_t Choice) {
  switch (N.TheKind) {
  case Node::Constant:
    return N.Value;
  case Node::Index:
    return Index[N.Value];
  case Node::Counter:
    return A < 0 ? std::nullopt : std::optional<int64_t>(Choice % (A + 1ULL));
  case Node::Either:
    return Choice % 2 ? A : B;
  case Node::Add:
    return uint64_t(A) + uint64_t(B);
  case Node::Multiply:
    return uint64_t(A) * uint64_t(B);
  case Node::Signed:
    return llvm::SignExtend64(A, N.Width);
  case Node::Unsigned:
    return A & llvm::maskTrailingOnes<uint64_t>(N.Width);
  case Node::Divide:
    return B > 0 ? std::optional(A / B) : std::nullopt;
  case Node::Remainder:
    return B > 0 ? std::optional(A % B) : std::nullopt;
  case Node::ShiftRight:
    return B >= 0 && B < 64 ? std::optional(A >> B) : std::nullopt;
  case Node::Minimum:
    return std::min(A, B);
  default:
    return std::max(A, B);
  }
}

static std::vector<Node> randomNodes(std::mt19937_64 &Random) {
  std::vector<Node> Nodes = {{.Value = 0, .TheKind = Node::Index},
                             {.Value = 1, .TheKind = Node::Index}};
  for (int Each = 0; Each < 3; ++Each)
    Nodes.push_back(
        {.Value = int64_t(Random() % 24) - 6, .TheKind = Node::Constant});
  for (uint32_t Count = Nodes.size(); Count < 14; ++Count)
    Nodes.push_back(
        {.Left = uint32_t(Random() % Count),
         .Right = uint32_t(Random() % Count),
         .TheKind = Node::Kind(Node::Counter +
                               Random() % (Node::Maximum - Node::Counter + 1)),
         .Width = uint16_t(4 << Random() % 5)});
  return Nodes;
}

TEST(Evaluate, BoundsEveryValueOfRandomExpressions) {
  std::mt19937_64 Random(1);
  const Box Bounds{{-3, 2}, {9, 7}};
  int Checked = 0;
  for (int Trial = 0; Trial < 20000; ++Trial) {
    const std::vector<Node> Nodes = randomNodes(Random);
    const auto Forms = evaluate(Nodes, Bounds, 2, noArguments);
    const int64_t Steps[] = {int64_t(Random() % 12), int64_t(Random() % 5)};
    const int64_t Index[] = {Steps[0] - 3, Steps[1] + 2};
    std::vector<int64_t> Values(Nodes.size());
    for (size_t At = 0; At < Nodes.size(); ++At) {
      const Node &N = Nodes[At];
      const auto Value =
          execute(N, Values[N.Left], Values[N.Right], Index, Random());
      if (!Value)
        break;
      Values[At] = *Value;
      const std::optional<Affine> &Form = Forms[At];
      if (!Form)
        continue;
      const int64_t Rest =
          *Value - Form->Strides[0] * Steps[0] - Form->Strides[1] * Steps[1];
      ASSERT_TRUE(Rest >= Form->Rest.Low && Rest <= Form->Rest.High &&
                  *Value >= Form->Hull.Low && *Value <= Form->Hull.High)
          << "trial " << Trial << ", node " << At;
      ++Checked;
    }
  }
  EXPECT_GT(Checked, 100000);
}
