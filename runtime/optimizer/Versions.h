#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_VERSIONS_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_VERSIONS_H

#include "runtime/optimizer/Compiler.h"
#include "runtime/schedule/Executor.h"

#include "llvm/ADT/StringMap.h"

namespace kokkos_clang {

/// All the versions of a process, by recipe.
class Versions {
public:
  Versions(const Settings &Chosen, Executor &Kernels)
      : Chosen(Chosen), Kernels(Kernels) {}

  std::shared_ptr<Version> find(Recipe Wanted, KernelState *Charged,
                                llvm::StringRef Title);
  /// Notes a use for \p Wanted. Returns whether it can be launched.
  bool wishFor(const std::shared_ptr<Version> &Wanted);
  /// Does for the runtime's own threads what they may not.
  void preparePostponed() {
    while (!Postponed.empty())
      prepare(Postponed.pop_back_val());
  }
  void stopCompiling() {
    if (Background)
      Background->stop();
  }

private:
  void prepare(const std::shared_ptr<Version> &Wanted);
  void ask(const std::shared_ptr<Version> &Wanted);

  const Settings &Chosen;
  Executor &Kernels;
  llvm::StringMap<std::shared_ptr<Version>> ByKey;
  llvm::SmallVector<std::shared_ptr<Version>> Postponed;
  size_t AskedCount = 0;
  std::optional<Compiler> Background;
};

} // namespace kokkos_clang

#endif
