#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_SHAPES_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_SHAPES_H

#include "common/Grid.h"
#include "runtime/Device.h"

#include <optional>

namespace kokkos_clang {

/// The largest reduction value that a device takes.
inline constexpr size_t MaxValueBytes = 256 << 10;

/// How one launch is laid over the device's threads.
struct Layout {
  Grid Parameters{};
  LaunchShape Shape;
  /// Device memory for a reduction's partial values.
  size_t PartialBytes = 0;
};

/// Gives nothing for a range beyond what the device code can count.
std::optional<Layout> layOut(const Launch &Call);

} // namespace kokkos_clang

#endif
