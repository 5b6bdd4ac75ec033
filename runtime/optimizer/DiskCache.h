#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_DISKCACHE_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_DISKCACHE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kokkos_clang {

/// Files by key, shared with other processes. Whatever goes wrong is a miss.
/// Any thread may call it.
class DiskCache {
public:
  /// It keeps nothing if \p Folder cannot be made, or others could write there.
  explicit DiskCache(std::string Folder);

  /// Empty at a miss.
  std::string read(llvm::StringRef Key) const;
  void write(llvm::StringRef Key, llvm::StringRef Contents) const;

private:
  std::string Folder;
};

/// 128 bits, in hexadecimal.
std::string hashOf(llvm::StringRef Bytes);

} // namespace kokkos_clang

#endif
