#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_OBSTACLE_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_OBSTACLE_H

#include <cstdint>

namespace kokkos_clang {

/// Why a kernel is not fused with the one before it. docs/optimizer.md gives
/// the remedy for each.
enum class Obstacle : std::uint8_t {
  None,
  OtherRange,
  OtherPattern,
  Dependence,
  Costly,
  TooLarge,
  Slower,
  NotCompiled,
  Disabled,
};

struct ObstacleText {
  const char *Name;
  const char *Explanation;
};

constexpr ObstacleText describe(Obstacle Why) {
  constexpr ObstacleText Texts[] = {
      {"", ""},
      {"other-range", "their ranges are too far apart"},
      {"other-pattern",
       "the first is a reduction or a scan, or one has teams or wide atomics"},
      {"dependence", "an iteration of one may touch what another iteration of "
                     "the other writes"},
      {"costly", "fusing them would cost more than it saves"},
      {"too-large", "the group is as large as it may be"},
      {"slower", "they ran slower fused"},
      {"not-compiled", "their version is not ready, or could not be compiled"},
      {"disabled", "KOKKOS_CLANG_DISABLE names fusion"},
  };
  return Texts[static_cast<int>(Why)];
}

} // namespace kokkos_clang

#endif
