// What the pool's loops need from outside, besides the kernel's functions.
// llvm/pool/LowerToPool.cpp supplies each.

#ifndef KOKKOS_CLANG_LLVM_POOL_LIBRARY_PRIMITIVES_H
#define KOKKOS_CLANG_LLVM_POOL_LIBRARY_PRIMITIVES_H

#include "common/Portion.h"
#include "llvm/device/Primitives.h"

extern "C" {

extern const kokkos_clang::PoolLoops KokkosLoops;

[[gnu::const]] const kokkos_clang::Portion *kokkosPortion();
/// Says that the iterations of the loop around it do not meet.
void kokkosIndependent();

// For a function whose lanes run in lockstep: see llvm/pool/Lockstep.h.
[[gnu::const]] unsigned kokkosLane();
void kokkosBarrier();

// The library's own.
int kokkosTeamRank(const kokkos_clang::Context &Launch, int);
void kokkosSync(const kokkos_clang::Context &Launch, unsigned Group);
}

#endif
