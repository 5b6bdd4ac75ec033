// A pool of the OpenMP space is Kokkos' own pool, which serves the CPU and
// get_state(index), and RandomStreams, which serves the device's get_state().
//
// Pools and generators are templates of a device type. Two made-up ones reach
// what we need of Kokkos' code. Generators that differ only in that type have
// the same bits.

#ifndef KOKKOS_CLANG_RANDOM_POOLS_H
#define KOKKOS_CLANG_RANDOM_POOLS_H

#include <KokkosClang/RandomStreams.h>
#include <Kokkos_Random.hpp>

#include <cstdint>

namespace kokkos_clang {

/// Its pools are Kokkos' own.
struct StockDevice {
  using execution_space = Kokkos::OpenMP;
  using device_type = Kokkos::OpenMP::device_type;
};

/// Its generators are built from a StreamStart, and befriend its pools.
struct StreamDevice : StockDevice {};

/// The index of a generator that is not one of a pool's states.
inline constexpr int NoState = -1;

} // namespace kokkos_clang

#define KOKKOS_CLANG_STREAM_POOL(Generator, ...)                               \
  template <> class Kokkos::Generator##_Pool<kokkos_clang::StreamDevice> {     \
  public:                                                                      \
    using state_data_type = kokkos_clang::StreamStart;                         \
    using generator_type = Generator<kokkos_clang::StreamDevice>;              \
    static generator_type start(state_data_type Start) {                       \
      return generator_type(__VA_ARGS__, kokkos_clang::NoState);               \
    }                                                                          \
    static bool isStream(const generator_type &Used) {                         \
      return Used.state_idx_ ==                                                \
             static_cast<decltype(Used.state_idx_)>(kokkos_clang::NoState);    \
    }                                                                          \
  }

namespace kokkos_clang {

template <template <class> class Pool, template <class> class Generator,
          class Device, class StateData>
class RandomPool {
  using StreamPool = Pool<StreamDevice>;
  using Number = std::uint64_t;

public:
  using device_type = typename Device::device_type;
  using generator_type = Generator<Device>;
  using state_data_type = Kokkos::View<StateData, device_type>;

  // Those that this release of Kokkos lacks fail only when they are used.
  RandomPool() = default;
  RandomPool(Number Seed) : Stock(Seed), Streams(Seed) {}
  RandomPool(Number Seed, Number States) : Stock(Seed, States), Streams(Seed) {}
  RandomPool(Number Seed, Number Offset, Number States)
      : Stock(Seed, Offset, States), Streams(Seed, Offset) {}
  RandomPool(const Kokkos::OpenMP &Space, Number Seed)
      : Stock(Space, Seed), Streams(Seed) {}
  RandomPool(const Kokkos::OpenMP &Space, Number Seed, Number States)
      : Stock(Space, Seed, States), Streams(Seed) {}
  RandomPool(const Kokkos::OpenMP &Space, Number Seed, Number Offset,
             Number States)
      : Stock(Space, Seed, Offset, States), Streams(Seed, Offset) {}

  void init(Number Seed, Number States) {
    Stock.init(Seed, States);
    Streams = RandomStreams(Seed);
  }

  bool operator==(const RandomPool &Other) const {
    return Stock == Other.Stock && Streams == Other.Streams;
  }

  generator_type get_state() const {
    if (kokkosClangOnDevice())
      return generatorFrom(Streams.take());
    return as<Device>(Stock.get_state());
  }

  generator_type get_state(Number Index) const {
    return as<Device>(Stock.get_state(Index));
  }

  void free_state(const generator_type &Used) const {
    if (!StreamPool::isStream(as<StreamDevice>(Used)))
      Stock.free_state(as<StockDevice>(Used));
  }

  const RandomStreams &streams() const { return Streams; }

  static generator_type generatorFrom(StreamStart Start) {
    return as<Device>(StreamPool::start(Start));
  }

private:
  template <class To, class From>
  static Generator<To> as(const Generator<From> &Same) {
    return __builtin_bit_cast(Generator<To>, Same);
  }

  Pool<StockDevice> Stock;
  RandomStreams Streams;
};

} // namespace kokkos_clang

#define KOKKOS_CLANG_POOL(Generator, Device, StateData)                        \
  template <>                                                                  \
  class Kokkos::Generator##_Pool<Kokkos::Device>                               \
      : public kokkos_clang::RandomPool<Kokkos::Generator##_Pool, Generator,   \
                                        Device, StateData> {                   \
    using RandomPool::RandomPool;                                              \
  }

/// What follows \p StateData builds a generator from a StreamStart, Start.
#define KOKKOS_CLANG_POOLS(Generator, StateData, ...)                          \
  KOKKOS_CLANG_STREAM_POOL(Generator, __VA_ARGS__);                            \
  KOKKOS_CLANG_POOL(Generator, OpenMP, StateData);                             \
  KOKKOS_CLANG_POOL(Generator, OpenMP::device_type, StateData);                \
  KOKKOS_CLANG_POOL(Generator, HostSpace, StateData)

KOKKOS_CLANG_POOLS(Random_XorShift64, std::uint64_t **, Start(0, 0));
KOKKOS_CLANG_POOLS(Random_XorShift1024, std::uint64_t *[16], Start, 0);
#if KOKKOS_VERSION >= 50200
KOKKOS_CLANG_POOLS(Random_SFC64, std::uint64_t *[4], Start);
#endif

#undef KOKKOS_CLANG_POOLS
#undef KOKKOS_CLANG_POOL
#undef KOKKOS_CLANG_STREAM_POOL

#endif
