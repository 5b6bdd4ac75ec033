#ifndef KOKKOS_CLANG_RUNTIME_MEMORY_GUARD_H
#define KOKKOS_CLANG_RUNTIME_MEMORY_GUARD_H

#include <csignal>

namespace kokkos_clang {

/// Opens the page at \p Address. Returns false if it belongs to no View.
using FaultServer = bool(const void *Address, bool IsWrite);

/// From now on, a fault in the arena waits while a service thread calls
/// \p Serve. Any other fault goes where it would have gone without us.
void startGuard(FaultServer &Serve);

/// In the child of a fork, which has no service thread.
void stopGuard();

/// While set, a fault of this thread's is not served: it holds the lock that
/// the service thread needs.
inline thread_local bool IsInsideRuntime [[gnu::tls_model("initial-exec")]] =
    false;

} // namespace kokkos_clang

#endif
