#ifndef KOKKOS_CLANG_RUNTIME_FATAL_H
#define KOKKOS_CLANG_RUNTIME_FATAL_H

#include "llvm/ADT/Twine.h"

namespace kokkos_clang {

// These wait for no lock: a faulting thread may hold stdio's.

void writeToStandardError(llvm::StringRef Text);
void note(const llvm::Twine &Message);
[[noreturn]] void fatal(const llvm::Twine &Message);
/// Adds what errno says.
[[noreturn]] void fatalSystemError(const llvm::Twine &Message);

} // namespace kokkos_clang

#endif
