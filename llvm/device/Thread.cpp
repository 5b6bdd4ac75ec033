// What any kernel may call.

#include "Primitives.h"

using namespace kokkos_clang;

static std::uint32_t *lockOf(const Context &Launch, const void *Address) {
  return &Launch
              .Locks[reinterpret_cast<std::uintptr_t>(Address) / 8 % LockCount];
}

extern "C" {

std::uint64_t kokkosThreadNumber(const Context &) {
  return std::uint64_t{kokkosBlock()} * kokkosBlockSize() + kokkosThread();
}

bool kokkosTryLock(const Context &Launch, const void *Address) {
  return !__atomic_exchange_n(lockOf(Launch, Address), 1, __ATOMIC_ACQUIRE);
}

void kokkosUnlock(const Context &Launch, const void *Address) {
  __atomic_store_n(lockOf(Launch, Address), 0, __ATOMIC_RELEASE);
}

/// The launch has checked every pointer that is not null.
void kokkosUnknownCallee(const Context &, const void *) { kokkosTrap(); }

void kokkosOverflow(const Context &Launch) {
  __atomic_store_n(&Launch.Messages->HasOverflowed, 1, __ATOMIC_RELAXED);
}

/// How far the device's copy of what \p Address points into is from the host's.
std::intptr_t kokkosShift(const Context &Launch, const void *Address) {
  const auto At = reinterpret_cast<std::uintptr_t>(Address);
  const Translation *Entry = Launch.Translations;
  for (std::uint32_t Count = Launch.TranslationCount; Count > 1;) {
    const std::uint32_t Half = Count / 2;
    Entry += At >= Entry[Half].Begin ? Half : 0;
    Count -= Half;
  }
  return At >= Entry->Begin && At <= Entry->End ? Entry->Shift : 0;
}
}
