// Lets one function in the overlay serve both the host and the device. These
// are the host's definitions; the compiler gives a kernel the device's.

#ifndef KOKKOS_CLANG_DEVICE_H
#define KOKKOS_CLANG_DEVICE_H

#include <cstdint>

extern "C" {

/// A constant on either side, so the other side's code is gone before the
/// compiler asks whether the device can run a kernel.
inline bool kokkosClangOnDevice() { return false; }

/// Differs between any two threads of a launch.
inline std::uint64_t kokkosClangDeviceThread() { return 0; }
}

#endif
