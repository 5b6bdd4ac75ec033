// Runs the programs on standard input with a batch's kernels. commands.py writes
// them: each line is a verb and its numbers.
#pragma once

#include "Values.h"

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <functional>
#include <iostream>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace fuzz {

using Kokkos::View;
using Team = Kokkos::TeamPolicy<>::member_type;
template <class T>
using Scratch = View<T *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                     Kokkos::MemoryUnmanaged>;

// In the order of STORED_TYPES in commands.py.
using Array =
    std::variant<View<U8 *>, View<U32 *>, View<U64 *>, View<int *>,
                 View<long *>, View<double *>, View<Pair *>, View<Complex *>>;

struct Command {
  std::string verb;
  std::vector<double> numbers;
  std::size_t taken = 0;

  double real() { return numbers.at(taken++); }
  int integer() { return int(real()); }
};

template <class T>
View<T *> part(const View<T *> &whole, int start, int count) {
  if (count == whole.extent_int(0))
    return whole;
  return Kokkos::subview(whole, std::pair(start, start + count));
}

struct Machine {
  // Runs the next command, and returns false if there is none.
  std::function<bool()> advance;
  std::map<int, Array> arrays;
  std::string output;
  // The latest scalar result, which later kernels may capture.
  U64 word = 0;
  double real = 0;

  void print(const std::string &name, const void *data, std::size_t size) {
    U64 hash = 0;
    for (U8 byte : std::span(static_cast<const U8 *>(data), size))
      hash = scramble(hash ^ byte);
    output += name + ' ' + std::to_string(hash) + '\n';
  }
};

// One call of a kernel.
struct Call {
  Machine &machine;
  Command &command;
  int extent[3] = {}, begin[3] = {}, end[3] = {};
  int width, shift;
  U32 word;
  double factor, addend;

  Call(Machine &machine, Command &command)
      : machine(machine), command(command) {
    for (int axis = 0; axis < 3; ++axis) {
      extent[axis] = command.integer();
      begin[axis] = command.integer();
      end[axis] = command.integer();
    }
    width = command.integer();
    shift = command.integer();
    word = U32(command.real());
    factor = command.real();
    addend = toReal(word);
    if (command.integer()) {
      word = U32(machine.word);
      addend = machine.real;
    }
  }

  // Arrays are flat, so that Views of any rank can alias each other.
  template <class V> V nextView() {
    using T = typename V::value_type;
    const auto &whole =
        std::get<View<T *>>(machine.arrays.at(command.integer()));
    const int start = command.integer();
    const int n = command.integer();
    const int m = command.integer();
    const int l = command.integer();
    T *data = whole.data() + start;
    if constexpr (std::is_same_v<V, View<T *>>)
      return part(whole, start, n);
    else if constexpr (V::rank() == 0)
      return Kokkos::subview(whole, start);
    else if constexpr (V::rank() == 1)
      return V(data, Kokkos::LayoutStride(n, m));
    else if constexpr (V::rank_dynamic() == 1)
      return V(data, n);
    else if constexpr (V::rank() == 2)
      return V(data, n, m);
    else
      return V(data, n, m, l);
  }

  Kokkos::RangePolicy<> range(int axis = 0) const {
    return {begin[axis], end[axis]};
  }
  Kokkos::MDRangePolicy<Kokkos::Rank<2>> rectangle() const {
    return {{begin[0], begin[1]}, {end[0], end[1]}};
  }
  Kokkos::MDRangePolicy<Kokkos::Rank<3>> box() const {
    return {{begin[0], begin[1], begin[2]}, {end[0], end[1], end[2]}};
  }

  // A result need not be used before the program goes on.
  void maybeAdvance() {
    if (word % 2)
      machine.advance();
  }
  template <class T> void report(T result) {
    machine.print("result", &result, sizeof result);
    machine.word = toWord(result);
    machine.real = wrap(toReal(result));
  }
};

using Kernel = void (*)(Call &);

template <std::size_t Type = 0>
Array allocate(std::size_t type, const std::string &label, int size,
               bool zeroed) {
  if constexpr (Type + 1 < std::variant_size_v<Array>)
    if (type != Type)
      return allocate<Type + 1>(type, label, size, zeroed);
  using V = std::variant_alternative_t<Type, Array>;
  if (zeroed)
    return V(label, size);
  return V(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
}

inline void shuffle(const View<int *> &indices, U64 seed) {
  for (int i = 0; i < indices.extent_int(0); ++i) {
    indices(i) = i;
    std::swap(indices(i), indices(scramble(seed + i) % (i + 1)));
  }
}

template <class T>
void runOnPart(Machine &machine, Command &command, int slot,
               const View<T *> &whole) {
  const int start = command.integer();
  const int count = command.integer();
  const View<T *> view = part(whole, start, count);
  if (command.verb == "fill") {
    Kokkos::deep_copy(view, make<T>(command.real()));
  } else if (command.verb == "copy") {
    const Array &source = machine.arrays.at(command.integer());
    Kokkos::deep_copy(
        view, part(std::get<View<T *>>(source), command.integer(), count));
  } else if (command.verb == "read") {
    machine.print("a" + std::to_string(slot), view.data(), count * sizeof(T));
  } else if (command.verb == "write") {
    const U64 seed = command.integer();
    const double scale = command.real();
    const auto store = [=](int i) { view(i) = sample<T>(seed + i, scale); };
    if (command.integer())
      Kokkos::parallel_for("write", count, store);
    else
      for (int i = 0; i < count; ++i)
        store(i);
  } else {
    Kokkos::abort("unknown command");
  }
}

inline void run(Machine &machine, Command &command,
                std::span<const Kernel> kernels) {
  if (command.verb == "fence")
    return Kokkos::fence();
  const int slot = command.integer();
  if (command.verb == "launch") {
    Call call(machine, command);
    kernels[slot](call);
  } else if (command.verb == "allocate") {
    const int type = command.integer();
    const int size = command.integer();
    machine.arrays[slot] =
        allocate(type, "a" + std::to_string(slot), size, command.integer());
  } else if (command.verb == "free") {
    machine.arrays.erase(slot);
  } else if (command.verb == "swap") {
    std::swap(machine.arrays.at(slot), machine.arrays.at(command.integer()));
  } else if (command.verb == "shuffle") {
    shuffle(std::get<View<int *>>(machine.arrays.at(slot)), command.integer());
  } else {
    std::visit(
        [&](const auto &whole) { runOnPart(machine, command, slot, whole); },
        machine.arrays.at(slot));
  }
}

// A program is read whole and prints at its end, since I/O between its launches
// might make the runtime wait for them.
inline int interpret(std::span<const Kernel> kernels) {
  const Kokkos::ScopeGuard kokkos;
  std::vector<Command> program;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    Command command;
    words >> command.verb;
    for (double number = 0; words >> number;)
      command.numbers.push_back(number);
    if (command.verb != "end") {
      program.push_back(std::move(command));
      continue;
    }
    Machine machine;
    auto next = program.begin();
    machine.advance = [&] {
      if (next == program.end())
        return false;
      run(machine, *next++, kernels);
      return true;
    };
    while (machine.advance()) {
    }
    machine.arrays.clear();
    program.clear();
    std::cout << machine.output << "end\n" << std::flush;
  }
  return 0;
}

} // namespace fuzz
