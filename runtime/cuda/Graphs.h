#ifndef KOKKOS_CLANG_RUNTIME_CUDA_GRAPHS_H
#define KOKKOS_CLANG_RUNTIME_CUDA_GRAPHS_H

#include "runtime/Device.h"
#include "runtime/cuda/Driver.h"

#include "llvm/ADT/StringMap.h"

namespace kokkos_clang {

/// Keeps the sequences of launches that come again as CUDA graphs, which cost
/// the host one call and leave less of a gap between kernels.
class Graphs {
public:
  explicit Graphs(const cuda::Driver &Api) : Api(Api) {}

  /// The graph that does \p All; null if they are better launched one by one.
  cuda::Handle find(llvm::ArrayRef<KernelLaunch> All);

private:
  struct Graph {
    cuda::Handle Plan = nullptr;
    cuda::Handle Ready = nullptr;
    std::vector<cuda::Handle> Nodes;
    /// What each node has now.
    std::vector<std::vector<char>> Parameters;
    std::uint64_t LastUse = 0;
  };

  bool build(Graph &Made, llvm::ArrayRef<KernelLaunch> All) const;
  bool update(Graph &Known, llvm::ArrayRef<KernelLaunch> All) const;
  void destroy(llvm::StringMap<Graph>::iterator Which);

  const cuda::Driver &Api;
  /// By functions and shapes.
  llvm::StringMap<Graph> Seen;
  std::uint64_t Uses = 0;
};

} // namespace kokkos_clang

#endif
