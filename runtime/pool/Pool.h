// The CPU target. Its workers are OpenMP's own threads, so the process has one
// set of them, pinned as the user asked and with valid thread numbers.

#ifndef KOKKOS_CLANG_RUNTIME_POOL_POOL_H
#define KOKKOS_CLANG_RUNTIME_POOL_POOL_H

#include "kokkos/KokkosClang/Runtime.h"

namespace kokkos_clang::pool {

/// Returns when the kernel has finished and its result is stored.
void run(const Launch &Call);

/// The call that this thread is running a share of, if any.
inline thread_local const Launch *Running [[gnu::tls_model("initial-exec")]] =
    nullptr;

/// The scratch that stock Kokkos would give a team, for both levels together.
std::size_t scratchBytes(const Launch &Call);

/// The top of the CPU's reduction trees: see docs/reductions.md.
std::uint64_t countChunks(std::uint64_t Units, std::uint64_t ValueBytes);

void zero(char *To, std::size_t Bytes);
void copy(char *To, const char *From, std::size_t Bytes);

/// What OpenMP would give a region of this thread's.
int threadCount();

/// Ends the program if two OpenMP runtimes would share its threads.
void checkOpenMP();

} // namespace kokkos_clang::pool

#endif
