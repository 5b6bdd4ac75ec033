#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_ARGUMENTS_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_ARGUMENTS_H

#include "common/Kernel.h"
#include "runtime/memory/PageStates.h"

#include "llvm/ADT/SmallVector.h"

#include <cstring>

namespace kokkos_clang {

/// A kernel's packed arguments for one launch.
class Arguments {
public:
  /// Reads the program's memory, so the caller must hold no lock. Returns false
  /// at a null reference.
  bool gather(const Kernel &Code, const void *Closure);

  /// Whether any came from \p Addresses, by way of a reference or as a global.
  bool wereCopiedFrom(Range Addresses) const;

  llvm::ArrayRef<char> bytes() const { return Bytes; }

  std::int64_t integer(const Node &Argument) const;
  std::uint64_t bits(Integer Which) const {
    std::uint64_t Bits = 0;
    // A copy of a constant size is one instruction.
    if (Which.Bytes == 8)
      std::memcpy(&Bits, &Bytes[Which.Offset], 8);
    else if (Which.Bytes == 4)
      std::memcpy(&Bits, &Bytes[Which.Offset], 4);
    else
      std::memcpy(&Bits, &Bytes[Which.Offset], Which.Bytes);
    return Bits;
  }

  char *pointer(std::uint32_t Offset) const {
    char *Pointer = nullptr;
    std::memcpy(static_cast<void *>(&Pointer), &Bytes[Offset], sizeof(Pointer));
    return Pointer;
  }
  template <class T> void set(std::uint32_t Offset, const T &Value) {
    std::memcpy(&Bytes[Offset], static_cast<const void *>(&Value), sizeof(T));
  }

private:
  llvm::SmallVector<char, 512> Bytes;
  llvm::SmallVector<Range, 8> Referenced;
};

} // namespace kokkos_clang

#endif
