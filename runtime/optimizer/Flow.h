#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_FLOW_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_FLOW_H

#include "runtime/optimizer/Areas.h"

namespace kokkos_clang {

/// Follows values through the cells of \p Stages: what recomputing each takes,
/// which cells nothing will read, and which must go to other storage.
Obstacle followValues(const Group &Stages, Routing &Routed);

} // namespace kokkos_clang

#endif
