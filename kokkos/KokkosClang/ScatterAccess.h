// A thread's access to a duplicated ScatterView: to a copy of its own if there
// is one, and otherwise atomically to the first.

#ifndef KOKKOS_CLANG_SCATTER_ACCESS_H
#define KOKKOS_CLANG_SCATTER_ACCESS_H

#include <KokkosClang/Device.h>
#include <KokkosClang/ScatterCopies.h>
#include <Kokkos_ScatterView.hpp>

#include <type_traits>

namespace kokkos_clang {

namespace scatter = Kokkos::Experimental;

/// One element. It is Kokkos' own, unless other threads update it too.
template <class T, class Op, class Device, class Contribution>
class ScatterElement
    : public Kokkos::Impl::Experimental::ScatterValue<T, Op, Device,
                                                      Contribution> {
  using Stock = typename ScatterElement::ScatterValue;

public:
  ScatterElement(T &Value, bool IsShared) : Stock(Value), IsShared(IsShared) {}

  void update(const T &By) {
    if (!updateIfShared(By))
      Stock::update(By);
  }

  void operator+=(const T &By) {
    if (!updateIfShared(By))
      Stock::operator+=(By);
  }
  void operator-=(const T &By) { *this += T(-By); }
  void operator++() { *this += T(1); }
  void operator++(int) { *this += T(1); }
  void operator--() { *this += T(-1); }
  void operator--(int) { *this += T(-1); }

  void operator*=(const T &By) {
    if (!updateIfShared(By))
      Stock::operator*=(By);
  }
  void operator/=(const T &By) {
    if constexpr (ScattersAtomically<T>)
      if (IsShared)
        return Kokkos::atomic_div(&this->value, By);
    Stock::operator/=(By);
  }

private:
  bool updateIfShared(const T &By) {
    if constexpr (ScattersAtomically<T>)
      if (IsShared)
        updateAtomically(this->value, By, Op());
    return IsShared;
  }

  static void updateAtomically(T &Value, const T &By, scatter::ScatterSum) {
    if constexpr (std::is_arithmetic_v<T>) {
      Kokkos::atomic_add(&Value, By);
    } else {
      // The parts of a complex sum do not meet, and each has a native atomic.
      Kokkos::atomic_add(&Value.real(), By.real());
      Kokkos::atomic_add(&Value.imag(), By.imag());
    }
  }
  static void updateAtomically(T &Value, const T &By, scatter::ScatterProd) {
    Kokkos::atomic_mul(&Value, By);
  }
  // Most values change nothing. The test also passes over NaNs, as stock does.
  static void updateAtomically(T &Value, const T &By, scatter::ScatterMin) {
    if (By < peek(Value))
      Kokkos::atomic_min(&Value, By);
  }
  static void updateAtomically(T &Value, const T &By, scatter::ScatterMax) {
    if (By > peek(Value))
      Kokkos::atomic_max(&Value, By);
  }

  /// An extreme only moves one way, so the device's cache is recent enough.
  static T peek(T &Value) {
    return kokkosClangOnDevice() ? Value : Kokkos::atomic_load(&Value);
  }

  bool IsShared;
};

template <class Data, class Op, class Device, class Layout, class Contribution,
          class Override>
class ScatterAccess {
public:
  using view_type =
      scatter::ScatterView<Data, Layout, Device, Op, scatter::ScatterDuplicated,
                           Contribution>;
  using original_value_type = typename view_type::original_value_type;
  using value_type = ScatterElement<original_value_type, Op, Device, Override>;

  ScatterAccess(const view_type &Target)
      : Copies(Target.*&Opened::internal_view) {
    const ThreadToken &Threads = Target.*&Opened::unique_token;
    if (MayShare && kokkosClangOnDevice()) {
      // Asking keeps it from the pool's optimiser, as a copy for each thread is
      // faster there.
      kokkosClangDeviceThread();
      IsShared = true;
    } else if (MayShare &&
               Copies.extent(CopyIsLast ? AllCopies::rank - 1 : 0) == 1) {
      IsShared = Threads.size() > 1;
    } else {
      Copy = Threads.acquire();
    }
  }
  ScatterAccess(ScatterAccess &&) = default;

  template <class... Index> value_type operator()(Index... At) const {
    if constexpr (CopyIsLast)
      return {Copies(At..., Copy), IsShared};
    else
      return {Copies(Copy, At...), IsShared};
  }

  template <class Index> value_type operator[](Index At) const {
    return (*this)(At);
  }

private:
  using AllCopies = typename view_type::internal_view_type;
  static constexpr bool MayShare = ScattersAtomically<original_value_type>;
  static constexpr bool CopyIsLast = std::is_same_v<Layout, Kokkos::LayoutLeft>;

  struct Opened : view_type {
    using view_type::internal_view;
    using view_type::unique_token;
  };

  const AllCopies &Copies;
  int Copy = 0;
  bool IsShared = false;
};

} // namespace kokkos_clang

#define KOKKOS_CLANG_SCATTER_ACCESS(Device)                                    \
  template <class Data, class Op, class Layout, class Contribution,            \
            class Override>                                                    \
  class ScatterAccess<Data, Op, Device, Layout, ScatterDuplicated,             \
                      Contribution, Override>                                  \
      : public kokkos_clang::ScatterAccess<Data, Op, Device, Layout,           \
                                           Contribution, Override> {           \
    using kokkos_clang::ScatterAccess<Data, Op, Device, Layout, Contribution,  \
                                      Override>::ScatterAccess;                \
  }

namespace Kokkos::Experimental {
KOKKOS_CLANG_SCATTER_ACCESS(OpenMP);
KOKKOS_CLANG_SCATTER_ACCESS(OpenMP::device_type);
KOKKOS_CLANG_SCATTER_ACCESS(HostSpace);
} // namespace Kokkos::Experimental

#undef KOKKOS_CLANG_SCATTER_ACCESS

#endif
