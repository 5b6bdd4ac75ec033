#ifndef KOKKOS_CLANG_RUNTIME_OPTIMIZER_VERSION_H
#define KOKKOS_CLANG_RUNTIME_OPTIMIZER_VERSION_H

#include "common/Recipe.h"

#include <atomic>
#include <cmath>

namespace kokkos_clang {

struct KernelState;

/// Times a version against the launches that it stands for, turn about.
class Trial {
public:
  bool isOver() const { return Runs == 4; }
  bool isVersionsTurn() const { return Runs % 2 == 1; }
  void note(double Seconds) {
    double &Shortest = isVersionsTurn() ? Optimized : AsWritten;
    Shortest = std::fmin(Shortest, Seconds);
    ++Runs;
  }
  /// Beyond what the timing of a single launch can tell.
  bool isSlower() const {
    return isOver() && Optimized > 1.03 * AsWritten + 5e-6;
  }

private:
  unsigned Runs = 0;
  double AsWritten = INFINITY;
  double Optimized = INFINITY;
};

/// The code for one recipe, on its way to the device.
struct Version {
  enum State : std::uint8_t { Unasked, Compiling, Compiled, Settled };

  Recipe Wanted;
  std::string Key;
  /// Its symbol, from the labels that it first had.
  std::string Entry;
  /// The kernel whose allowance of versions it counts against, if any.
  KernelState *Charged = nullptr;
  std::uint64_t Wishes = 0;
  std::atomic<State> Progress = Unasked;
  /// Belongs to the compiling thread until it is compiled.
  std::string Image;
  /// Null until it is settled, and then if it failed.
  void *Loaded = nullptr;
  Trial Timing;
};

} // namespace kokkos_clang

#endif
