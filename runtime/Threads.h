#ifndef KOKKOS_CLANG_RUNTIME_THREADS_H
#define KOKKOS_CLANG_RUNTIME_THREADS_H

#include <functional>

namespace kokkos_clang {

/// Starts a thread of the runtime's own, which nothing waits for. It runs none
/// of the program's signal handlers, and may use any processor that the process
/// started with, wherever OpenMP has bound the caller since.
void startThread(std::function<void()> Run);

unsigned processorCount();
/// How many processors' time its control group allows the process, rounded up.
unsigned processorQuota();

/// Set in the runtime's own threads. While one has the runtime's lock it must
/// not need the loader's: a library's constructor may be waiting for it.
inline thread_local bool IsOwnThread [[gnu::tls_model("initial-exec")]] = false;

} // namespace kokkos_clang

#endif
