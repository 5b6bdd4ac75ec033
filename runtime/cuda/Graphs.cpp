#include "runtime/cuda/Graphs.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace kokkos_clang;
using namespace kokkos_clang::cuda;

static KernelNode nodeFor(const KernelLaunch &One, const void *&OnlyParameter) {
  OnlyParameter = One.Parameters.data();
  return {One.Loaded,
          {One.Shape.Blocks, 1, 1},
          {One.Shape.Threads, 1, 1},
          One.Shape.SharedBytes,
          &OnlyParameter,
          nullptr};
}

bool Graphs::build(Graph &Made, ArrayRef<KernelLaunch> All) const {
  if (Api.cuGraphCreate(&Made.Plan, 0) != Success)
    return false;
  Handle Previous = nullptr;
  for (const KernelLaunch &Each : All) {
    const void *Parameter = nullptr;
    const KernelNode Node = nodeFor(Each, Parameter);
    if (Api.cuGraphAddKernelNode(&Made.Nodes.emplace_back(), Made.Plan,
                                 Previous ? &Previous : nullptr,
                                 Previous ? 1 : 0, &Node) != Success)
      return false;
    Previous = Made.Nodes.back();
    Made.Parameters.push_back(Each.Parameters);
  }
  return Api.cuGraphInstantiateWithFlags(&Made.Ready, Made.Plan, 0) == Success;
}

/// Launches of the graph that are still pending keep their old parameters.
bool Graphs::update(Graph &Known, ArrayRef<KernelLaunch> All) const {
  for (auto [Each, Place, Had] : zip(All, Known.Nodes, Known.Parameters)) {
    if (Each.Parameters == ArrayRef(Had))
      continue;
    const void *Parameter = nullptr;
    const KernelNode Node = nodeFor(Each, Parameter);
    if (Api.cuGraphExecKernelNodeSetParams(Known.Ready, Place, &Node) !=
        Success)
      return false;
    Had.assign(Each.Parameters.begin(), Each.Parameters.end());
  }
  return true;
}

void Graphs::destroy(StringMap<Graph>::iterator Which) {
  if (Which->second.Ready)
    Api.cuGraphExecDestroy(Which->second.Ready);
  if (Which->second.Plan)
    Api.cuGraphDestroy(Which->second.Plan);
  Seen.erase(Which);
}

Handle Graphs::find(ArrayRef<KernelLaunch> All) {
  if (constexpr size_t MinLaunches = 3; All.size() < MinLaunches)
    return nullptr;
  SmallVector<std::uint64_t, 192> Key;
  for (const auto &[Loaded, Shape, Parameters] : All)
    append_values(Key, reinterpret_cast<std::uint64_t>(Loaded), Shape.Blocks,
                  std::uint64_t{Shape.Threads} << 32 | Shape.SharedBytes);
  if (constexpr size_t MaxGraphs = 128; Seen.size() > MaxGraphs)
    destroy(min_element(Seen, [](const auto &A, const auto &B) {
      return A.second.LastUse < B.second.LastUse;
    }));
  const auto [Entry, IsNew] = Seen.try_emplace(
      {reinterpret_cast<const char *>(Key.data()), Key.size_in_bytes()});
  Graph &Found = Entry->second;
  Found.LastUse = ++Uses;
  if (IsNew)
    return nullptr;
  if (Found.Ready ? update(Found, All) : build(Found, All))
    return Found.Ready;
  // If the GPU has failed, the plain launches will say so.
  destroy(Entry);
  return nullptr;
}
