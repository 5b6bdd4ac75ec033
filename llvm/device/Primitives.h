// What device code needs from outside. Lowering binds the kernel's functions;
// Ptx.ll and the simulator each supply the machine's.

#ifndef KOKKOS_CLANG_LLVM_DEVICE_PRIMITIVES_H
#define KOKKOS_CLANG_LLVM_DEVICE_PRIMITIVES_H

#include "common/Grid.h"

extern "C" {

// The kernel.
extern const kokkos_clang::KernelTraits KokkosTraits;
kokkos_clang::BodyFunction kokkosBody;
kokkos_clang::ValueFunction kokkosInit;
kokkos_clang::JoinFunction kokkosJoin;
kokkos_clang::ValueFunction kokkosFinal;

// The machine.
unsigned kokkosThread();
unsigned kokkosBlock();
unsigned kokkosBlockCount();
char *kokkosSharedMemory();
void kokkosSyncBlock();
/// Every thread of the warp calls this, and gets the word of the one
/// \p Distance lanes up, or its own if there is none.
std::uint32_t kokkosShuffleDown(std::uint32_t Word, unsigned Distance);
void kokkosFenceDevice();
void kokkosFenceSystem();
/// Lets others make progress while this thread waits.
void kokkosPause();
[[noreturn]] void kokkosTrap();
}

#endif
