#ifndef KOKKOS_CLANG_RUNTIME_SIM_MACHINE_H
#define KOKKOS_CLANG_RUNTIME_SIM_MACHINE_H

#include "runtime/Device.h"
#include "runtime/optimizer/Jit.h"

#include <random>

namespace kokkos_clang::sim {

/// Stands for data that nobody has written, and is not a plausible number.
inline constexpr unsigned char Garbage = 0xDB;

/// The simulated machine's side of llvm/device/Primitives.h.
llvm::ArrayRef<Primitive> primitives();

/// Runs every thread of a launch, on the calling one, with its blocks in an
/// order that depends on \p Random.
void runGrid(SimEntry &Entry, const LaunchShape &Shape,
             llvm::ArrayRef<char> Parameters, DeviceListener &Runtime,
             std::mt19937_64 &Random);

} // namespace kokkos_clang::sim

#endif
