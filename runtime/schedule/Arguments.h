#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_ARGUMENTS_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_ARGUMENTS_H

#include "common/Kernel.h"

#include "llvm/ADT/SmallVector.h"

#include <cstring>

namespace kokkos_clang {

/// A kernel's packed arguments for one launch.
class Arguments {
public:
  /// Reads the program's memory, so the caller must hold no lock. Returns false
  /// if some of it is in a View, where the kernel itself might change it.
  bool gather(const Kernel &Code, const void *Closure);

  llvm::ArrayRef<char> bytes() const { return Bytes; }

  std::int64_t integer(const Node &Argument) const;

  char *pointer(std::uint32_t Offset) const {
    char *Pointer = nullptr;
    std::memcpy(static_cast<void *>(&Pointer), &Bytes[Offset], sizeof(Pointer));
    return Pointer;
  }
  void setPointer(std::uint32_t Offset, const void *Pointer) {
    std::memcpy(&Bytes[Offset], static_cast<const void *>(&Pointer),
                sizeof(Pointer));
  }

private:
  llvm::SmallVector<char, 512> Bytes;
};

} // namespace kokkos_clang

#endif
