// Passes values between a group of device threads: by shuffles within a warp,
// and through one slot for each warp beyond that. All of the group must call.

#ifndef KOKKOS_CLANG_EXCHANGE_H
#define KOKKOS_CLANG_EXCHANGE_H

#include <KokkosClang/Device.h>

namespace kokkos_clang::exchange {

inline constexpr unsigned Warp = 32;

template <class T> void copyBytes(T &To, const void *From) {
  __builtin_memcpy(static_cast<void *>(__builtin_addressof(To)), From,
                   sizeof(T));
}

template <class T> T shuffle(const T &Value, unsigned Group, unsigned From) {
  std::uint32_t Words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(Words, __builtin_addressof(Value), sizeof(T));
#pragma unroll
  for (std::uint32_t &Word : Words)
    Word = kokkosClangDeviceShuffle(Group, Word, From);
  T Other = Value;
  copyBytes(Other, Words);
  return Other;
}

template <class T> class Slots {
public:
  void put(unsigned Slot, const T &Value) {
    __builtin_memcpy(All + Slot, __builtin_addressof(Value), sizeof(T));
  }
  void get(unsigned Slot, T &Value) const { copyBytes(Value, All + Slot); }

private:
  struct alignas(T) Bytes {
    char Each[sizeof(T)];
  };
  Bytes *All = static_cast<Bytes *>(kokkosClangDeviceSlots(sizeof(T)));
};

template <class T> void broadcast(T &Value, unsigned Group, unsigned From) {
  if (Group <= Warp) {
    const T Given = shuffle(Value, Group, From);
    return copyBytes(Value, __builtin_addressof(Given));
  }
  Slots<T> Shared;
  if (kokkosClangDevicePlace(Group) == From)
    Shared.put(0, Value);
  kokkosClangDeviceSync(Group);
  Shared.get(0, Value);
  kokkosClangDeviceSync(Group);
}

/// Gives every thread the join of the values of every \p Stride th, in order.
template <class T, class Join>
void joinAll(T &Value, unsigned Group, unsigned Stride, const Join &Into) {
  if (Group == 1)
    return;
  const unsigned Me = kokkosClangDevicePlace(Group);
  for (unsigned Distance = Stride; Distance < Warp && Distance < Group;
       Distance *= 2) {
    const T Later = shuffle(Value, Group, Me % Warp + Distance);
    if (Me % (2 * Distance) == 0 && Me + Distance < Group)
      Into(Value, Later);
  }
  if (Group <= Warp)
    return broadcast(Value, Group, 0);

  Slots<T> Shared;
  if (Me % Warp == 0)
    Shared.put(Me / Warp, Value);
  kokkosClangDeviceSync(Group);
  Shared.get(0, Value);
  const unsigned Step = Stride > Warp ? Stride : Warp;
  for (unsigned Next = Step; Next < Group; Next += Step) {
    T Later = Value;
    Shared.get(Next / Warp, Later);
    Into(Value, Later);
  }
  kokkosClangDeviceSync(Group);
}

/// The sum of the values of the parts before this thread's. Each part has
/// \p Stride threads, no more than a warp, which hold the same value.
template <class T> T sumBefore(T Value, unsigned Group, unsigned Stride) {
  const unsigned Me = kokkosClangDevicePlace(Group);
  const unsigned Lane = Me % Warp;
  for (unsigned Distance = Stride; Distance < Warp && Distance < Group;
       Distance *= 2) {
    const T Earlier = shuffle(Value, Group, Lane - Distance);
    if (Lane >= Distance)
      Value = Earlier + Value;
  }
  const T InWarp = shuffle(Value, Group, Lane - Stride);
  T Before = T();
  if (Group > Warp) {
    Slots<T> Shared;
    if (Lane == Warp - 1)
      Shared.put(Me / Warp, Value);
    kokkosClangDeviceSync(Group);
    for (unsigned Earlier = 0; Earlier < Me / Warp; ++Earlier) {
      Shared.get(Earlier, Value);
      Before = Before + Value;
    }
    kokkosClangDeviceSync(Group);
  }
  return Lane >= Stride ? T(Before + InWarp) : Before;
}

} // namespace kokkos_clang::exchange

#endif
