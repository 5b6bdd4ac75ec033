#ifndef KOKKOS_CLANG_RUNTIME_MPI_TRANSFERS_H
#define KOKKOS_CLANG_RUNTIME_MPI_TRANSFERS_H

#include "runtime/Runtime.h"
#include "runtime/mpi/Library.h"

namespace kokkos_clang::mpi {

/// The parts of Views that one call gives to MPI.
struct Transfer {
  llvm::SmallVector<Runtime::HeldRange, 2> Buffers;
  /// It can be started again once it is over.
  bool IsPersistent = false;
  bool IsHeld = false;

  void hold();
  void release();
};

/// The transfers that have outlasted their calls. Any thread may use this.
class Transfers {
public:
  enum Kind : std::uint8_t { Request, Access, Window };
  /// The last is an access's target, or where a window's memory starts.
  using Key = std::tuple<Kind, Word, Word>;
  using List = llvm::SmallVector<Transfer, 1>;

  static Transfers &get();

  void add(Key Under, Transfer Kept);
  /// A caller takes them out before it lets MPI end them, since the handle may
  /// then go to another thread. With no \p Detail, it takes all of the
  /// handle's.
  List take(Kind Of, Word Handle, std::optional<Word> Detail = std::nullopt);

private:
  std::mutex Mutex;
  std::multimap<Key, Transfer> All;
};

} // namespace kokkos_clang::mpi

#endif
