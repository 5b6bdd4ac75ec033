// The device's side of kokkos/KokkosClang/Device.h.

#include "Primitives.h"

extern "C" std::uint64_t kokkosClangDeviceThread() {
  return std::uint64_t{kokkosBlock()} * kokkosBlockSize() + kokkosThread();
}
