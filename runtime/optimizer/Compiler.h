#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_COMPILER_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_COMPILER_H

#include "runtime/Device.h"
#include "runtime/Settings.h"
#include "runtime/optimizer/DiskCache.h"

#include "runtime/optimizer/Version.h"

#include <condition_variable>
#include <deque>

namespace kokkos_clang {

/// Gets versions their images: from the cache, or from threads of its own.
class Compiler {
public:
  Compiler(const Settings &Chosen, ImageLoader &Machine);

  /// Sooner or later, \p Asked is compiled. Its image is empty if that failed.
  void ask(const std::shared_ptr<Version> &Asked);
  /// For an exit. After this no thread calls the machine or writes a file.
  void stop();

private:
  std::string nameOf(const Version &Asked) const {
    return hashOf(Asked.Key + Asked.Entry + Identity);
  }
  void work();
  void compile(Version &Asked);
  /// Runs \p Step unless the process is leaving, which then waits for it.
  void unlessStopped(llvm::function_ref<void()> Step);

  const Settings &Chosen;
  ImageLoader &Machine;
  DiskCache Cache;
  /// Of the optimiser's library and the machine. Empty if there is no library.
  std::string Identity;

  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<std::shared_ptr<Version>> Queue;
  unsigned Threads = 0;
  unsigned InSteps = 0;
  std::atomic<bool> IsExiting = false;
  bool IsStopped = false;
};

} // namespace kokkos_clang

#endif
