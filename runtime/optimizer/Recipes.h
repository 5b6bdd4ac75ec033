#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_RECIPES_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_RECIPES_H

#include "runtime/optimizer/Areas.h"
#include "runtime/optimizer/Schedule.h"

namespace kokkos_clang {

/// The most that the arguments of a version for \p Stages take.
size_t argumentBytes(const Group &Stages);

/// Gives \p Into the pointers and the layout that the recipe's version takes.
Recipe writeRecipe(const Group &Stages, const Routing &Routed, Item &Into);

/// Likewise, for an exchange that leaves \p Carried as they were in the source.
Recipe writeExchange(const std::vector<Gaps> &Carried, Item &Into);

} // namespace kokkos_clang

#endif
