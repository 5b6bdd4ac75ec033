#ifndef KOKKOS_CLANG_COMMON_KERNEL_H
#define KOKKOS_CLANG_COMMON_KERNEL_H

#include "common/Portion.h"
#include "common/Summary.h"
#include "common/Traits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace kokkos_clang {

struct KernelState;

/// The name of the function that lowering makes, before any suffix.
inline constexpr llvm::StringLiteral EntryName = "kokkos_kernel";

/// Device code that is joined to other files' at run time, by the addresses
/// that the linker gave the host's versions.
struct LinkUnit {
  llvm::StringRef Bitcode;
  /// The names of Defined and then of Declared, each ending in a null byte.
  llvm::StringRef Names;
  llvm::ArrayRef<const void *> Defined;
  llvm::ArrayRef<const void *> Declared;
};

/// What the compiler embeds for one kernel. llvm/Embed.cpp writes it as four
/// pointers and then an address and a count for each table, in this order.
struct Kernel {
  /// The runtime's own notes, made at the first launch.
  KernelState *State;
  const KernelTraits *Traits;
  /// If not null, it was declined for calls that another file may resolve.
  const LinkUnit *Unfinished;
  /// Its code for the pool's optimiser, if it has any.
  PoolEntry *OnPool;
  /// Stands in for the label of a call that has none.
  llvm::StringRef Name;
  llvm::StringRef Location;
  /// What the reason for declining it is about, such as a function's name.
  llvm::StringRef Detail;
  llvm::ArrayRef<const void *> Globals;
  llvm::ArrayRef<Source> Sources;
  llvm::ArrayRef<Piece> Pieces;
  llvm::ArrayRef<Integer> Integers;
  llvm::ArrayRef<Root> Roots;
  llvm::ArrayRef<Node> Nodes;
  llvm::ArrayRef<Access> Accesses;
  llvm::ArrayRef<LoopCost> Loops;
  llvm::ArrayRef<NestedRange> Ranges;
  llvm::ArrayRef<Hazard> Hazards;
  llvm::ArrayRef<ScratchUse> ScratchUses;
  llvm::StringRef Bitcode;
  /// Ends in a null byte. Empty if it needs libdevice and had none.
  llvm::StringRef Ptx;
  llvm::StringRef MachineCode;
};

} // namespace kokkos_clang

#endif
