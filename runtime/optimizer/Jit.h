// The interface of the library that holds all run-time compilation.

#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_JIT_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_JIT_H

#include "common/Kernel.h"

#include <string>

namespace kokkos_clang {

inline constexpr const char *JitLibrary = "libkokkos-clang-jit.so";

/// One of the machine's functions in llvm/device/Primitives.h.
struct Primitive {
  const char *Name;
  void *Address;
};

/// Runs one device thread.
using SimEntry = void(const void *Parameters);

} // namespace kokkos_clang

/// Compiles the device version of \p Code for this processor. On failure,
/// returns null and sets \p Error.
extern "C" __attribute__((visibility("default"))) kokkos_clang::SimEntry *
kokkosClangCompileForSim(const kokkos_clang::Kernel &Code,
                         llvm::ArrayRef<kokkos_clang::Primitive> Primitives,
                         std::string &Error);

#endif
