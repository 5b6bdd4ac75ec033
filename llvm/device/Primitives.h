// What device code needs from outside. Lowering binds the kernel's functions;
// Ptx.ll and the simulator each supply the machine's.

#ifndef KOKKOS_CLANG_LLVM_DEVICE_PRIMITIVES_H
#define KOKKOS_CLANG_LLVM_DEVICE_PRIMITIVES_H

#include "common/Grid.h"

extern "C" {

// The kernel.
extern const kokkos_clang::KernelTraits KokkosTraits;
kokkos_clang::BodyFunction kokkosBody;
kokkos_clang::BodyFunction kokkosGather;
kokkos_clang::ValueFunction kokkosInit;
kokkos_clang::JoinFunction kokkosJoin;
kokkos_clang::ValueFunction kokkosFinal;
void kokkosOpenBins();
void kokkosCloseBins(const void *Arguments);

// The machine.
unsigned kokkosThread();
unsigned kokkosBlock();
unsigned kokkosBlockSize();
unsigned kokkosBlockCount();
char *kokkosSharedMemory();
void kokkosSyncBlock();
// Each lane of the warp that \p Lanes has a bit for makes the same call.
void kokkosSyncLanes(std::uint32_t Lanes);
/// The word that lane \p From gave, which is garbage if that lane is not there.
std::uint32_t kokkosShuffle(std::uint32_t Lanes, std::uint32_t Word,
                            unsigned From);
/// A bit for each lane that gave true.
std::uint32_t kokkosBallot(std::uint32_t Lanes, bool Vote);
/// A bit for each lane that gave the same \p Byte. The whole warp must call.
std::uint32_t kokkosMatchByte(std::uint32_t Byte);

void kokkosFenceDevice();
void kokkosFenceSystem();
/// Lets others make progress while this thread waits.
void kokkosPause();
[[noreturn]] void kokkosTrap();

// The device library's own.
void kokkosSend(kokkos_clang::Mailbox &Box, const std::uint64_t *Arguments,
                unsigned Count, std::uint64_t Strings, std::uint64_t Flags);
[[noreturn]] void kokkosFail(const kokkos_clang::Context &Launch,
                             const std::uint64_t *Arguments, unsigned Count,
                             std::uint64_t Strings);
void kokkosRunReduce(const kokkos_clang::Grid &Launch, const void *Arguments);
void kokkosRunReduceInMemory(const kokkos_clang::Grid &Launch,
                             const void *Arguments);
}

#endif
