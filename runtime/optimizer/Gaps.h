#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_GAPS_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_GAPS_H

#include "runtime/optimizer/Liveness.h"

namespace kokkos_clang {

/// All of \p Owner but \p Cells, with offsets from its start. Gives nothing
/// where carrying that to other storage would cost too much.
std::optional<std::vector<Gaps>> gapsAround(const Cover &Cells,
                                            const Allocation &Owner);

} // namespace kokkos_clang

#endif
