#include "runtime/pool/Chains.h"

#include <gtest/gtest.h>

#include <random>

using namespace kokkos_clang;
using namespace kokkos_clang::pool;
using std::int64_t;

static constexpr int64_t Stride = 4096;

/// Position N of \p Array, moved by \p Shift.
static Band at(size_t Array, int64_t Shift, bool Writes) {
  const size_t Start = (Array + 1) << 40;
  const Wide Begin = Wide(Start) + Wide(Shift) * Stride;
  return {{Start, Start + (size_t{1} << 39)},
          Writes,
          Stride,
          Begin,
          Begin + Stride,
          Start};
}

TEST(Chains, ReachIsTheDistanceOfADependence) {
  EXPECT_EQ(reachBetween(at(0, 0, true), at(0, 0, false)), 0);
  EXPECT_EQ(reachBetween(at(0, 0, true), at(0, -3, false)), 3);
  EXPECT_EQ(reachBetween(at(0, 2, false), at(0, 0, true)), 2);
  EXPECT_EQ(reachBetween(at(0, 2, false), at(0, 0, false)), -1);
  EXPECT_EQ(reachBetween(at(0, 0, true), at(1, 0, true)), -1);
  Band Anywhere = at(0, 0, false);
  Anywhere.Stride = 0;
  EXPECT_EQ(reachBetween(at(0, 0, true), Anywhere), std::nullopt);
}

namespace {

/// When a position of a task ran.
struct Moment {
  int Phase = -1;
  unsigned Thread = 0;
  int Order = 0;

  bool surelyPrecedes(const Moment &Other) const {
    return Phase < Other.Phase ||
           (Phase == Other.Phase && Thread == Other.Thread &&
            Order < Other.Order);
  }
};

} // namespace

static std::vector<std::vector<Moment>> play(const Chain &Tiled,
                                             unsigned Count) {
  std::vector Moments(Tiled.Skews.size(),
                      std::vector<Moment>(Tiled.Positions.High));
  int Order = 0;
  for (const int Phase : {0, 1})
    for (unsigned Thread = 0; Thread < Count; ++Thread)
      (Tiled.*(Phase ? &Chain::runSeam : &Chain::runBlock))(
          Thread, Count, [&](size_t Place, Interval Part) {
            for (int64_t At = Part.Low; At < Part.High; ++At)
              EXPECT_EQ(
                  std::exchange(Moments[Place].at(At), {Phase, Thread, ++Order})
                      .Phase,
                  -1);
          });
  return Moments;
}

TEST(Chains, EachPositionRunsOnceAndAfterAllThatItDependsOn) {
  std::mt19937 Random(1);
  auto Below = [&](unsigned Limit) {
    return static_cast<int64_t>(Random() % Limit);
  };
  int TiledCount = 0;
  for (const unsigned Threads : {1, 2, 3, 7, 64, 128, 128, 128}) {
    const int64_t Width = 100 * int64_t{Threads} + Below(500);
    std::vector<Outline> Tasks;
    Tasks.reserve(12);
    for (int Task = 0; Task < 12; ++Task)
      Tasks.push_back(
          {1e9,
           1000,
           {{at(Below(4), 0, true), at(Below(4), Below(7) - 3, false)}},
           {0, Width}});
    for (const Chain &Each : makeChains(Tasks, Threads, /*MayTile=*/true)) {
      if (!Each.isTiled())
        continue;
      ++TiledCount;
      const auto Moments = play(Each, Each.Threads);
      for (size_t Later = 0; Later < Moments.size(); ++Later)
        for (size_t Earlier = 0; Earlier < Later; ++Earlier) {
          const int64_t Reach = reachBetween(*Tasks[Each.First + Earlier].Bands,
                                             *Tasks[Each.First + Later].Bands)
                                    .value_or(Width);
          for (int64_t At = 0; At < Width; ++At) {
            ASSERT_GE(Moments[Earlier][At].Phase, 0);
            for (int64_t Near = std::max<int64_t>(At - Reach, 0);
                 Near <= std::min(At + Reach, Width - 1); ++Near)
              ASSERT_TRUE(
                  Moments[Earlier][Near].surelyPrecedes(Moments[Later][At]));
          }
        }
    }
  }
  EXPECT_GE(TiledCount, 8);
}

TEST(Chains, OnlyADependenceMakesThreadsWait) {
  const std::vector<Outline> Tasks{{1e9, 1000, {{at(0, 0, true)}}},
                                   {1e9, 1000, {{at(1, 0, true)}}},
                                   {1e9, 1000, {{at(0, 0, false)}}}};
  const std::vector<Chain> Chains = makeChains(Tasks, 8, /*MayTile=*/false);
  EXPECT_FALSE(Chains.at(1).Waits);
  EXPECT_TRUE(Chains.at(2).Waits);
}
