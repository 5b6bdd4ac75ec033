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

template <class T, class Compare> struct MergeStep {
  Compare Less;
  Strided<T> From;
  Strided<T> To;
  std::size_t Count;
  bool *RanOnHost;
  /// The length of the sorted runs in From.
  std::size_t Width = 1;

  /// How many elements an iteration writes. It divides 2 * Width.
  std::size_t share() const { return Width < 4 ? 2 * Width : 8; }

  void operator()(std::size_t Iteration) const {
    // Stock Kokkos calls a comparison from one thread, and one that the device
    // cannot run may rely on that.
    if (!kokkosClangOnDevice()) {
      if (Iteration == 0)
        *RanOnHost = true;
      return;
    }
    const std::size_t First = Iteration * share();
    const std::size_t Begin = First & ~(2 * Width - 1);
    const std::size_t Middle = std::min(Begin + Width, Count);
    const std::size_t End = std::min(Middle + Width, Count);
    std::size_t Left = splitAt(First, Begin, Middle, End);
    std::size_t Right = Middle + (First - Left);
    for (std::size_t Place = First; Place < std::min(First + share(), End);
         ++Place) {
      const bool TakesRight =
          Left == Middle || (Right < End && Less(From[Right], From[Left]));
      To[Place] = From[TakesRight ? Right : Left];
      Right += TakesRight;
      Left += !TakesRight;
    }
  }

  /// The first of the left run that goes to \p Place or beyond.
  std::size_t splitAt(std::size_t Place, std::size_t Begin, std::size_t Middle,
                      std::size_t End) const {
    std::size_t Low = Place - std::min(Place - Begin, End - Middle);
    std::size_t High = std::min(Place, Middle);
    while (Low < High) {
      const std::size_t Left = (Low + High) / 2;
      if (Less(From[Middle + (Place - Left) - 1], From[Left]))
        High = Left;
      else
        Low = Left + 1;
    }
    return Low;
  }
};

/// A stable sort, on the device or not at all. If it returns false, \p Keys
/// holds the same elements in some order.
template <class T, class Compare>
bool mergeSort(const Kokkos::OpenMP &Space, Strided<T> Keys, std::size_t Count,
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
