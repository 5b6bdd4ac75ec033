// Sorts by any comparison, with one range kernel for each doubling of the
// sorted runs. An iteration writes a few elements of one merge, and finds by
// bisection where its input starts:
//
//   left  1 4 6 9     The output from place 4 on starts after 1 4 and 2 3: the
//   right 2 3 7 8     one split of 4 with nothing greater before it than after.

#ifndef KOKKOS_CLANG_MERGESORT_H
#define KOKKOS_CLANG_MERGESORT_H

#include <KokkosClang/Device.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <utility>

namespace kokkos_clang {

template <class T> struct Strided {
  T *Data;
  std::size_t Stride;

  T &operator[](std::size_t Index) const { return Data[Index * Stride]; }
};

/// Two sorted runs that lie side by side, read as one. The runtime sorts fewer
/// than 2^31 keys on a device, so 32 bits hold any sum of two indices.
template <class T, class Compare> class Merge {
public:
  /// Starts at \p Place, among runs of \p Width.
  Merge(const Compare &Less, Strided<T> From, unsigned Count, unsigned Width,
        unsigned Place)
      : Less(Less), From(From), Begin(Place & ~(2 * Width - 1)),
        Middle(std::min(Begin + Width, Count)),
        End(std::min(Middle + Width, Count)), Left(splitAt(Place)),
        Right(Middle + (Place - Left)), LeftKey(at(Left)), RightKey(at(Right)) {
  }

  T take() {
    const bool TakesRight =
        Left == Middle || (Right < End && Less(RightKey, LeftKey));
    const T Taken = TakesRight ? RightKey : LeftKey;
    const T Next = at(TakesRight ? ++Right : ++Left);
    if (TakesRight)
      RightKey = Next;
    else
      LeftKey = Next;
    return Taken;
  }

private:
  /// What lies past the end of a run is never compared.
  T &at(unsigned Index) const { return From[std::min(Index, End - 1)]; }

  /// The first of the left run that goes to \p Place or beyond.
  unsigned splitAt(unsigned Place) const {
    unsigned Low = Place - std::min(Place - Begin, End - Middle);
    unsigned High = std::min(Place, Middle);
    while (Low < High) {
      const unsigned Split = (Low + High) / 2;
      if (Less(From[Middle + (Place - Split) - 1], From[Split]))
        High = Split;
      else
        Low = Split + 1;
    }
    return Low;
  }

  const Compare &Less;
  const Strided<T> From;
  const unsigned Begin, Middle, End;
  unsigned Left, Right;
  T LeftKey, RightKey;
};

template <class T, class Compare> struct MergeStep {
  static constexpr unsigned FullShare = 8;
  static constexpr unsigned WideStoreBytes = 16;

  Compare Less;
  Strided<T> From;
  Strided<T> To;
  unsigned Count;
  bool *RanOnHost;
  /// The length of the sorted runs in From.
  std::size_t Width = 1;
  bool ToIsAligned = false;

  /// How many elements an iteration writes. It divides 2 * Width.
  unsigned share() const {
    return 2 * Width < FullShare ? 2 * Width : FullShare;
  }

  void operator()(unsigned Iteration) const {
    // Stock Kokkos calls a comparison from one thread, and one that the device
    // cannot run may rely on that.
    if (!kokkosClangOnDevice()) {
      if (Iteration == 0)
        *RanOnHost = true;
      return;
    }
    const unsigned First = Iteration * share();
    const unsigned Mine = std::min(share(), Count - First);
    Merge<T, Compare> Runs(Less, From, Count, Width, First);
    // Neighbouring threads write far apart, so each store should be wide.
    if constexpr (sizeof(T) <= WideStoreBytes &&
                  FullShare * sizeof(T) % WideStoreBytes == 0) {
      if (Mine == FullShare && ToIsAligned) {
        char Merged[FullShare][sizeof(T)];
#pragma unroll
        for (unsigned I = 0; I < FullShare; ++I) {
          const T Taken = Runs.take();
          __builtin_memcpy(Merged[I], __builtin_addressof(Taken), sizeof(T));
        }
        __builtin_memcpy(
            __builtin_assume_aligned(To.Data + First, WideStoreBytes), Merged,
            sizeof(Merged));
        return;
      }
    }
    for (unsigned I = 0; I < Mine; ++I)
      To[First + I] = Runs.take();
  }
};

/// A stable sort, on the device or not at all. If it returns false, \p Keys
/// holds the same elements in some order.
template <class T, class Compare>
bool mergeSort(const Kokkos::OpenMP &Space, Strided<T> Keys, unsigned Count,
               const Compare &Less) {
  // Bytes, since T need not have a default constructor.
  const Kokkos::View<char *, Kokkos::HostSpace> Spare(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kokkos::sort::spare"),
      Count * sizeof(T));
  bool RanOnHost = false;
  MergeStep<T, Compare> Step{
      Less, Keys, {reinterpret_cast<T *>(Spare.data()), 1}, Count, &RanOnHost};
  // A step with runs as long as the whole only copies them back.
  while (!RanOnHost && (Step.Width < Count || Step.From.Data != Keys.Data)) {
    Step.ToIsAligned =
        Step.To.Stride == 1 &&
        reinterpret_cast<std::uintptr_t>(Step.To.Data) % Step.WideStoreBytes ==
            0;
    Kokkos::parallel_for("Kokkos::sort::merge",
                         Kokkos::RangePolicy<Kokkos::OpenMP>(
                             Space, 0, (Count - 1) / Step.share() + 1),
                         Step);
    std::swap(Step.From, Step.To);
    Step.Width *= 2;
  }
  return !RanOnHost;
}

} // namespace kokkos_clang

#endif
