// What we ask of whichever MPI the program has, with none of its headers.

#ifndef KOKKOS_CLANG_RUNTIME_MPI_LIBRARY_H
#define KOKKOS_CLANG_RUNTIME_MPI_LIBRARY_H

#include <cstdint>
#include <optional>

namespace kokkos_clang::mpi {

/// On x86-64 every argument of every call travels as one of these. An int, and
/// so a handle of MPICH's, leaves its high half undefined.
using Word = std::uintptr_t;

/// Also looks among the libraries of the module that \p Caller is in, which may
/// have been loaded out of our sight. Null if there is none.
void *findFunction(const char *Name, const void *Caller);

/// Where a datatype's bytes lie, from the start of a buffer.
struct Extent {
  std::int64_t First = 0;
  std::int64_t Bytes = 0;
  /// From one item to the next.
  std::int64_t Stride = 0;
};

struct Membership {
  int Rank = 0;
  int Size = 0;
};

class Library {
public:
  explicit Library(const void *Caller);

  /// \p Given without its undefined bits.
  Word handle(Word Given) const {
    return HasWideHandles ? Given : static_cast<std::uint32_t>(Given);
  }
  Word handleAt(Word Array, int Index) const;
  std::optional<Extent> extentOf(Word Type) const;
  /// Null for an intercommunicator.
  std::optional<Membership> membershipOf(Word Communicator) const;

private:
  using ExtentQuery = int(Word, std::int64_t *, std::int64_t *);
  using NumberQuery = int(Word, int *);

  bool HasWideHandles;
  ExtentQuery *GetExtent, *GetTrueExtent;
  NumberQuery *GetRank, *GetSize, *TestInter;
};

} // namespace kokkos_clang::mpi

#endif
