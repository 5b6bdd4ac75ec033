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

// Only the device calls the rest. There a team's member has a power of two of
// threads, its lanes, which all run its code; see llvm/Spreading.cpp.

inline int kokkosClangDeviceTeamRank(int /*TeamSize*/) { return 0; }
/// The logarithm of the lanes of a member.
inline unsigned kokkosClangDeviceLaneBits() { return 0; }

// A group is so many consecutive threads of a team, this one among them.
inline unsigned kokkosClangDevicePlace(unsigned /*Group*/) { return 0; }
inline void kokkosClangDeviceSync(unsigned /*Group*/) {}
/// \p From counts within the part of the group that shares this thread's warp.
inline std::uint32_t kokkosClangDeviceShuffle(unsigned /*Group*/,
                                              std::uint32_t Word,
                                              unsigned /*From*/) {
  return Word;
}
/// A slot of that size for each warp of the team.
inline void *kokkosClangDeviceSlots(std::uint64_t /*Bytes*/) { return nullptr; }

/// The bytes of the team's scratch from \p Begin, in a pool used up to \p End.
inline void *kokkosClangDeviceScratch(int /*Level*/, std::uint64_t /*Begin*/,
                                      std::uint64_t /*End*/,
                                      std::uint64_t /*Realign*/) {
  return nullptr;
}

/// Starts a nested range, and returns what the calls below know it by.
inline int kokkosClangDeviceBegin(bool /*IsOverTeam*/, std::int64_t /*Begin*/,
                                  std::int64_t /*End*/) {
  return 0;
}
/// The logarithm of the lanes that meet the range together.
inline unsigned kokkosClangDeviceOuterBits(int /*Range*/) { return 0; }
/// The logarithm of how many of them take one iteration.
inline unsigned kokkosClangDevicePartBits(int /*Range*/) { return 0; }
inline bool kokkosClangDeviceTakesPart(int /*Range*/) { return true; }
/// Starts an iteration.
inline std::int32_t kokkosClangDeviceIndex32(int /*Range*/, std::int32_t At) {
  return At;
}
inline std::int64_t kokkosClangDeviceIndex64(int /*Range*/, std::int64_t At) {
  return At;
}
/// Names a local variable whose copies are joined after the range.
inline void kokkosClangDeviceAccumulator(int /*Range*/, void * /*Value*/,
                                         bool /*IsSum*/) {}
inline void kokkosClangDeviceEnd(int /*Range*/) {}
}

#endif
