// What the runtime asks the optimiser to compile: one kernel that does the work
// of several launches. The runtime derives a recipe from the launches' real
// arguments, and the code depends on nothing else. So the recipe is also the
// version's guard, and its key in the cache.

#ifndef KOKKOS_CLANG_COMMON_RECIPE_H
#define KOKKOS_CLANG_COMMON_RECIPE_H

#include "common/Grid.h"

#include <string>
#include <vector>

namespace kokkos_clang {

inline constexpr std::uint32_t MaxCellBytes = 256;
/// So that a mask can stand for them.
inline constexpr std::uint32_t MaxGranules = 64;

/// A version's arguments are a table of pointers, and then each stage's own,
/// aligned as they would be after a Grid.
inline constexpr std::size_t ArgumentAlignment = alignof(Grid);

/// An address that moves with the indices.
struct Walk {
  /// Its number in the table that the version's arguments start with.
  std::uint64_t Pointer = 0;
  /// Where all the indices are 0.
  std::int64_t Offset = 0;
  std::int64_t Strides[MaxRank] = {};
};

/// Memory that the stages touch, and that overlaps no other area.
struct Area {
  enum Kind : std::uint32_t {
    ReadOnly,
    /// Written where the stages write it.
    Written,
    /// Each iteration owns a cell of it, which it keeps in registers.
    Cells,
    /// Only added to, so each block adds up its share in shared memory.
    Bins,
  };
  static constexpr std::uint32_t InPlace = ~0U;

  Kind TheKind = ReadOnly;
  /// Of one cell, or of all the bins.
  std::uint32_t Bytes = 0;
  Walk Start;

  /// The iterations that have a cell, if the box is fixed.
  Box Owners{};
  /// A bit for each granule of a cell that is stored in the end.
  std::uint64_t Stored = 0;
  /// Every access to a cell or a bin is aligned to this, and a multiple of it
  /// long.
  std::uint32_t Granule = 0;
  /// The pointer that stands for Start's where the cells go to other storage.
  std::uint32_t Destination = InPlace;
  /// The cells leave no byte of their View out.
  std::uint32_t IsWhole = false;

  /// The bins' Access::Form.
  std::uint32_t Form = 0;

  /// A warp's cells are stored together, by way of shared memory.
  std::uint32_t IsCoalesced = false;
  /// They are not loaded, and only the granules that a stage wrote are stored.
  std::uint32_t IsWriteOnly = false;
};

/// What becomes of one access of a stage's summary.
struct Route {
  enum Kind : std::uint32_t {
    Unknown,
    AsWritten,
    /// It is in the iteration's own cell.
    Own,
    /// It reads another iteration's cell, which is worked out again.
    Recomputed,
  };
  Kind TheKind = Unknown;
  std::uint32_t TheArea = 0;
  /// Within the cell.
  std::uint32_t Offset = 0;
  std::uint32_t Bytes = 0;
  /// A bit for each earlier stage that recomputing it takes.
  std::uint64_t Stages = 0;
};

/// Bytes of a function's parameters that are the same in every launch.
struct KnownBytes {
  std::uint32_t Offset = 0;
  std::uint32_t Bytes = 0;
  std::uint64_t Value = 0;
};

/// A stage's argument that is one of the table's pointers.
struct KnownPointer {
  std::uint32_t Offset = 0;
  std::uint32_t Pointer = 0;
};

/// A fill or a copy, cut into an element for each iteration. Its access 0
/// writes, and a copy's access 1 reads.
struct Transfer {
  std::uint32_t Bytes = 0;
  std::uint32_t IsCopy = false;
  Walk To;
  Walk From;
};

struct Stage {
  /// Empty for a transfer.
  std::string Bitcode;
  Transfer Moves;
  /// Its part of the box, if that is fixed.
  Box Bounds{};
  /// Where its own arguments lie among the version's.
  std::uint64_t ArgumentsAt = 0;
  std::vector<KnownBytes> Constants;
  std::vector<KnownPointer> Pointers;
  std::vector<Route> Routes;
};

/// What a version is compiled to.
enum class CodeKind : std::uint8_t { Ptx, SimBitcode, PoolObject };

struct Recipe {
  KernelTraits Traits;
  /// The threads of a block; on the pool, the members of a team.
  std::uint64_t Threads = 0;
  /// On the pool a team's own memory comes before the bins.
  std::uint32_t BinsAt = 0;
  /// Where shared memory has room for coalescing, and how much for each warp.
  std::uint32_t CoalescingAt = 0;
  std::uint32_t CoalescingBytes = 0;
  /// Only if the traits say that it is fixed.
  Box Bounds{};
  /// Of each pointer in the table.
  std::vector<std::uint8_t> Alignments;
  std::vector<Area> Areas;
  /// Only the last may be other than a parallel_for.
  std::vector<Stage> Stages;
  std::vector<Gaps> Carried;
  /// Counted from the start of the Grid.
  std::vector<KnownBytes> Constants;

  /// Of a fixed box.
  std::uint32_t iterations() const {
    std::uint32_t Count = 1;
    for (int D = 0; D < Traits.Rank; ++D)
      Count *= Bounds.Upper[D] - Bounds.Lower[D];
    return Count;
  }

  /// The shared memory that the first \p Count areas take.
  std::uint32_t binBytesBefore(std::size_t Count) const {
    std::uint32_t Bytes = BinsAt;
    for (std::size_t Each = 0; Each < Count; ++Each)
      if (Areas[Each].TheKind == Area::Bins)
        Bytes += (Areas[Each].Bytes + 7) / 8 * 8;
    return Bytes;
  }

  /// Calls \p Visit with each run of bytes that tells it from another recipe.
  template <class Function> void forEachPart(const Function &Visit) const {
    auto One = [&]<class T>(const T &Part) {
      static_assert(std::has_unique_object_representations_v<T>);
      Visit(reinterpret_cast<const char *>(&Part), sizeof(T));
    };
    auto Many = [&]<class Container>(const Container &Parts) {
      using T = typename Container::value_type;
      static_assert(std::has_unique_object_representations_v<T>);
      One(Parts.size());
      Visit(reinterpret_cast<const char *>(Parts.data()),
            Parts.size() * sizeof(T));
    };
    One(Traits), One(Threads), One(BinsAt), One(CoalescingAt),
        One(CoalescingBytes), One(Bounds);
    Many(Alignments), Many(Areas), Many(Carried), Many(Constants);
    for (const Stage &Each : Stages) {
      One(Each.Moves), One(Each.Bounds), One(Each.ArgumentsAt);
      Many(Each.Bitcode), Many(Each.Constants), Many(Each.Pointers),
          Many(Each.Routes);
    }
  }
};

} // namespace kokkos_clang

#endif
