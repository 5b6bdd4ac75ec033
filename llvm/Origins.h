#ifndef KOKKOS_CLANG_LLVM_ORIGINS_H
#define KOKKOS_CLANG_LLVM_ORIGINS_H

#include "KernelIR.h"

#include "llvm/ADT/SetVector.h"

namespace kokkos_clang {

/// Finds what each pointer of a flattened function can point into. An origin is
/// a local variable, a constant, a parameter, the load of an argument, or null
/// for one that cannot be traced.
class Origins {
public:
  using Set = llvm::SmallSetVector<const llvm::Value *, 2>;

  explicit Origins(const llvm::Function &F);

  Set of(const llvm::Value *Pointer) const;

  /// Refuses a function in which a device address could be seen as a number or
  /// outlive the launch, or a host address be followed.
  Refusal check() const;

private:
  bool update(const llvm::Instruction &I);
  Set contentsOf(const llvm::Value *Pointer) const;
  bool addContents(const llvm::Value *Pointer, const Set &Stored);
  bool isLocal(const llvm::Value *Pointer) const;
  bool leaksAddress(const llvm::Instruction &I) const;

  const llvm::Function &F;
  llvm::DenseMap<const llvm::Value *, Set> OfPointer;
  /// The origins of the pointers that each local variable may hold.
  llvm::DenseMap<const llvm::Value *, Set> Contents;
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
