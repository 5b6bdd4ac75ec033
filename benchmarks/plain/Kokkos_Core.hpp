// As much of Kokkos as the ten workloads and five applications use, with each
// pattern a plain loop on the caller's thread. It shows what dispatch costs.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <vector>

#define KOKKOS_LAMBDA [=]
#define KOKKOS_CLASS_LAMBDA [ =, *this ]
#define KOKKOS_INLINE_FUNCTION inline

namespace Kokkos {

using std::abs, std::cos, std::exp, std::floor, std::log, std::max, std::round,
    std::sin, std::sqrt, std::tanh;
namespace numbers = std::numbers; // NOLINT(misc-unused-alias-decls)
template <class T, std::size_t N> using Array = std::array<T, N>;
template <class T> void kokkos_swap(T &a, T &b) { std::swap(a, b); }
template <class T> void atomic_add(T *to, T value) { *to += value; }
template <class T> void atomic_inc(T *to) { ++*to; }
inline void fence() {}

struct ScopeGuard {
  ScopeGuard(int, char **) {}
};

struct Timer {
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  }
};

struct ScratchSpace {
  mutable char *next;
};
struct DefaultExecutionSpace {
  using scratch_memory_space = ScratchSpace;
};
struct MemoryUnmanaged;

template <class T> struct Element {
  using type = T;
};
template <class T> struct Element<T *> : Element<T> {};

/// Row-major, with at most its last extent fixed.
template <class Data, class...> class View {
  using T = typename Element<std::remove_extent_t<Data>>::type;
  static constexpr std::size_t fixed = std::extent_v<Data>;

public:
  template <class... Extent>
  View(const char *, Extent... each)
      : extents{std::size_t(each)...},
        count((std::max<std::size_t>(fixed, 1) * ... * each)),
        owner(new T[count]()), first(owner.get()) {}
  View(const ScratchSpace &from, std::size_t n)
      : extents{n}, count(n), first(reinterpret_cast<T *>(from.next)) {
    from.next += shmem_size(n);
  }
  static std::size_t shmem_size(std::size_t n) { return n * sizeof(T); }

  template <class... Index> T &operator()(Index... each) const {
    std::ptrdiff_t at = 0;
    std::size_t d = 0;
    ((at = at * (fixed && d + 1 == sizeof...(each) ? fixed : extents[d]) + each,
      ++d),
     ...);
    return first[at];
  }
  std::size_t extent(int d) const { return extents[d]; }
  int extent_int(int d) const { return int(extents[d]); }

  T *data() const { return first; }
  std::size_t size() const { return count; }

private:
  std::array<std::size_t, 3> extents;
  std::size_t count;
  std::shared_ptr<T[]> owner;
  T *first;
};

template <class Data, class Value>
void deep_copy(const View<Data> &to, const Value &from) {
  if constexpr (std::is_arithmetic_v<Value>)
    std::fill_n(to.data(), to.size(), from);
  else
    std::copy_n(from.data(), to.size(), to.data());
}
template <class Data, class Value>
void deep_copy(DefaultExecutionSpace, const View<Data> &to, const Value &from) {
  deep_copy(to, from);
}

template <class = void> struct RangePolicy {
  RangePolicy(long begin, long end) : begin(begin), end(end) {}
  template <class Body> void each(const Body &body) const {
    for (int i = int(begin); i < int(end); ++i)
      body(i);
  }
  long begin, end;
};

template <int N> struct Rank {
  static constexpr int value = N;
};

template <class R> struct MDRangePolicy {
  using Point = std::array<int, R::value>;
  MDRangePolicy(Point lower, Point upper) : lower(lower), upper(upper) {}
  template <class Body, class... Index>
  void each(const Body &body, Index... outer) const {
    if constexpr (constexpr int d = sizeof...(outer); d == R::value)
      body(outer...);
    else
      for (int i = lower[d], end = upper[d]; i < end; ++i)
        each(body, outer..., i);
  }
  Point lower, upper;
};

constexpr int AUTO = 1;
inline std::size_t PerTeam(std::size_t bytes) { return bytes; }

template <class = void> struct TeamPolicy {
  struct member_type {
    int league_rank() const { return team; }
    const ScratchSpace &team_scratch(int) const { return scratch; }
    void team_barrier() const {}
    int team;
    ScratchSpace scratch;
  };
  TeamPolicy(int league, int) : league(league) {}
  TeamPolicy set_scratch_size(int, std::size_t wanted) {
    bytes = wanted;
    return *this;
  }
  template <class Body> void each(const Body &body) const {
    std::vector<char> scratch(bytes);
    for (int team = 0; team < league; ++team)
      body(member_type{team, {scratch.data()}});
  }
  int league;
  std::size_t bytes = 0;
};

template <class Member>
RangePolicy<> TeamThreadRange(const Member &, int count) {
  return {0, count};
}

template <class Policy, class Body>
void parallel_for(const Policy &policy, const Body &body) {
  if constexpr (std::is_integral_v<Policy>)
    RangePolicy<>(0, long(policy)).each(body);
  else
    policy.each(body);
}

template <class Policy, class Body>
void parallel_for(const char *, const Policy &policy, const Body &body) {
  parallel_for(policy, body);
}

template <class T> struct Max {
  explicit Max(T &result) : result(result) {}
  T &result;
};

template <class Policy, class Body, class T>
T fold(const Policy &policy, const Body &body, T value) {
  parallel_for(policy, [&](auto... index) { body(index..., value); });
  return value;
}

template <class Policy, class Body, class T>
void parallel_reduce(const char *, const Policy &policy, const Body &body,
                     T &sum) {
  sum = fold(policy, body, T());
}

template <class Policy, class Body, class T>
void parallel_reduce(const char *, const Policy &policy, const Body &body,
                     Max<T> most) {
  most.result = fold(policy, body, std::numeric_limits<T>::lowest());
}

template <class Body, class T> T valueOf(void (Body::*)(int, T &, bool) const);

template <class Body, class... Total>
void parallel_scan(const char *, int count, const Body &body, Total &...total) {
  [[maybe_unused]] const auto last = fold(
      count, [&](int i, auto &value) { body(i, value, true); },
      decltype(valueOf(&Body::operator()))());
  ((total = last), ...);
}

} // namespace Kokkos
