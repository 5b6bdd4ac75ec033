// The device keeps no generator states. Each get_state() takes a number that
// its pool has never given out, and starts a stream from a hash of it. So there
// is nothing to seed, lock or write back, and a thread that holds two states or
// never frees one, as OpenMP allows, blocks nobody.

#ifndef KOKKOS_CLANG_RANDOM_STREAMS_H
#define KOKKOS_CLANG_RANDOM_STREAMS_H

#include <KokkosClang/Device.h>
#include <KokkosClang/Runtime.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>

namespace kokkos_clang {

/// The output function of SplitMix64, which is one to one.
constexpr std::uint64_t scramble(std::uint64_t Bits) {
  Bits = (Bits ^ (Bits >> 30)) * 0xBF58476D1CE4E5B9;
  Bits = (Bits ^ (Bits >> 27)) * 0x94D049BB133111EB;
  return Bits ^ (Bits >> 31);
}

/// The first state of a stream, which reads like a row of a pool's states.
struct StreamStart {
  std::uint64_t operator()(std::uint64_t /*Row*/, int Word) const {
    return scramble(Key + (Word + 1) * Step);
  }

  /// The stream \p Count places on, in a run of them that share no word.
  StreamStart after(std::uint64_t Count) const {
    return {Key + Count * MaxWords * Step};
  }

  static constexpr std::uint64_t Step = 0x9E3779B97F4A7C15;
  static constexpr std::uint64_t MaxWords = 16;

  std::uint64_t Key;
};

/// Copies share their counters, as copies of a pool share its states.
class RandomStreams {
public:
  RandomStreams() = default;

  explicit RandomStreams(std::uint64_t Seed, std::uint64_t Offset = 0)
      : Key(scramble(scramble(Seed) + Offset)) {
    // Zeros take neither time nor memory until a kernel uses them.
    if (!kokkosClangMayOffload())
      return;
    Taken = Counters("Kokkos::Random::streams", CounterCount);
    RunsTaken = Counters("Kokkos::Random::runs", CountersPerPage);
  }

  bool exist() const { return Taken.is_allocated(); }

  /// Only for the device.
  StreamStart take() const {
    const std::uint64_t Counter = kokkosClangDeviceThread() % CounterCount;
    const std::uint64_t Turn = Kokkos::atomic_fetch_add(&Taken(Counter), 1);
    return {scramble(Turn * CounterCount + Counter) + Key};
  }

  /// Only for the host. Gives the first of a run of streams.
  StreamStart takeRun() const {
    return {scramble(~Kokkos::atomic_fetch_add(&RunsTaken(0), 1)) + Key};
  }

  bool operator==(const RandomStreams &Other) const {
    auto Same = [](const Counters &A, const Counters &B) {
      return std::equal(A.data(), A.data() + A.size(), B.data(),
                        B.data() + B.size());
    };
    return Key == Other.Key && Same(Taken, Other.Taken) &&
           Same(RunsTaken, Other.RunsTaken);
  }

private:
  using Counters = Kokkos::View<std::uint64_t *, Kokkos::OpenMP>;

  /// About as many as a GPU runs threads at once, so that few contend. A launch
  /// with no more threads than this gives each the same streams on every run.
  static constexpr std::uint64_t CounterCount = 1 << 18;
  /// The host's one counter must not share a page with the device's data.
  static constexpr std::uint64_t CountersPerPage = 512;

  Counters Taken, RunsTaken;
  std::uint64_t Key = 0;
};

} // namespace kokkos_clang

#endif
