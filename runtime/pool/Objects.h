#ifndef KOKKOS_CLANG_RUNTIME_POOL_OBJECTS_H
#define KOKKOS_CLANG_RUNTIME_POOL_OBJECTS_H

#include "runtime/Device.h"

namespace kokkos_clang::pool {

/// Loads the pool's versions, each of which is an object file. They stay for
/// good.
class ObjectLoader final : public ImageLoader {
public:
  CodeKind takes() override { return CodeKind::PoolObject; }
  std::string model() override;
  void *loadImage(llvm::StringRef Image, const std::string &Entry) override;
};

} // namespace kokkos_clang::pool

#endif
