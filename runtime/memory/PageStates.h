#ifndef KOKKOS_CLANG_RUNTIME_MEMORY_PAGESTATES_H
#define KOKKOS_CLANG_RUNTIME_MEMORY_PAGESTATES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace kokkos_clang {

inline constexpr size_t PageBytes = 4096;
inline constexpr size_t HugePageBytes = 2 << 20;

/// A half-open range of addresses, or of bytes within an allocation.
struct Range {
  size_t Begin = 0;
  size_t End = 0;

  bool empty() const { return Begin >= End; }
  size_t size() const { return empty() ? 0 : End - Begin; }
  Range within(Range Limits) const {
    return {std::max(Begin, Limits.Begin), std::min(End, Limits.End)};
  }
  bool overlaps(Range Other) const { return !within(Other).empty(); }
  bool contains(Range Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  Range hull(Range Other) const {
    if (empty() || Other.empty())
      return empty() ? Other : *this;
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  /// The pages that it touches.
  Range pages() const {
    return empty() ? Range{}
                   : Range{llvm::alignDown(Begin, PageBytes),
                           llvm::alignTo(End, PageBytes)};
  }
};

/// Where a page's data is. In the first three the host has no page at all.
enum class State : std::uint8_t {
  Undefined,
  /// Zeros that neither side has had to store yet.
  Zero,
  Device,
  /// On both sides; the host may read it.
  Shared,
  Host,
};

/// The states of an allocation's pages, as runs of equal ones.
class PageStates {
public:
  struct Run {
    Range Bytes;
    State Is;
  };
  using Runs = llvm::SmallVector<Run, 4>;

  PageStates(size_t Bytes, State Is) : All{{{0, Bytes}, Is}} {}

  size_t runCount() const { return All.size(); }
  bool areAll(State Is) const {
    return All.size() == 1 && All.front().Is == Is;
  }

  /// A copy, so that the caller can change states as it goes.
  Runs within(Range Limits) const {
    Runs Parts;
    for (const Run &Each : All)
      if (!Each.Bytes.within(Limits).empty())
        Parts.push_back({Each.Bytes.within(Limits), Each.Is});
    return Parts;
  }

  size_t bytesIn(State Is, Range Limits) const {
    size_t Bytes = 0;
    for (const Run &Each : All)
      if (Each.Is == Is)
        Bytes += Each.Bytes.within(Limits).size();
    return Bytes;
  }

  void set(Range Changed, State Is) {
    Runs Next;
    auto Append = [&](Range Bytes, State Now) {
      if (Bytes.empty())
        return;
      if (!Next.empty() && Next.back().Is == Now)
        Next.back().Bytes.End = Bytes.End;
      else
        Next.push_back({Bytes, Now});
    };
    for (const Run &Each : All) {
      Append(Each.Bytes.within({0, Changed.Begin}), Each.Is);
      Append(Each.Bytes.within(Changed), Is);
      Append(Each.Bytes.within({Changed.End, SIZE_MAX}), Each.Is);
    }
    All = std::move(Next);
  }

private:
  Runs All;
};

} // namespace kokkos_clang

#endif
