#ifndef KOKKOS_CLANG_LLVM_ORIGINS_H
#define KOKKOS_CLANG_LLVM_ORIGINS_H

#include "KernelIR.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace kokkos_clang {

/// Finds what each pointer of a flattened function can point into. An origin is
/// a local variable, a constant, a parameter, a team's scratch, a root, or null
/// for one that cannot be traced. A root is the load of an argument, or of a
/// pointer from the program's memory.
class Origins {
public:
  using Set = llvm::SmallSetVector<const llvm::Value *, 2>;

  explicit Origins(const llvm::Function &F);

  Set of(const llvm::Value *Pointer) const;

  /// Whether \p Pointer is one of its origins as it is, with nothing added.
  bool isUnmoved(const llvm::Value *Pointer) const;

  static bool isRoot(const llvm::Value *Origin) {
    return llvm::isa_and_nonnull<llvm::LoadInst>(Origin);
  }

  /// Whether the program could tell the difference if \p Root were replaced by
  /// the device's address. Such a pointer is translated where it is followed
  /// instead.
  bool keepsHostValue(const llvm::Value *Root) const {
    return HostValued.contains(Root);
  }

  /// Refuses a function that follows a pointer that cannot be traced, or lets
  /// out an address that has no meaning on the host.
  Refusal check() const;

private:
  bool update(const llvm::Instruction &I);
  Set contentsOf(const llvm::Value *Pointer, const llvm::Value *IfLoaded) const;
  bool addContents(const llvm::Value *Pointer, const Set &Stored);
  bool isLocal(const llvm::Value *Pointer) const;
  Set storedOutside(const llvm::Instruction &I) const;
  Set seenAsNumbers(const llvm::Instruction &I) const;
  void findHostValued();

  const llvm::Function &F;
  llvm::DenseMap<const llvm::Value *, Set> OfPointer;
  /// The origins of the pointers that each local variable may hold.
  llvm::DenseMap<const llvm::Value *, Set> Contents;
  Set HostValued;
};

/// One instruction's use of memory through one of its operands.
struct MemoryUse {
  llvm::Value *Pointer;
  Access::Kind Kind;
  /// Null if it is not known.
  llvm::Value *Bytes;
};

llvm::SmallVector<MemoryUse, 2> memoryUses(const llvm::Instruction &I);

} // namespace kokkos_clang

#endif
