#ifndef KOKKOS_CLANG_LLVM_FUSION_STAGES_H
#define KOKKOS_CLANG_LLVM_FUSION_STAGES_H

#include "common/Recipe.h"
#include "llvm/KernelIR.h"

#include "llvm/IR/IRBuilder.h"

namespace kokkos_clang {

/// A stage's body has a kernel's parameters, and then the address of the cells.
inline constexpr unsigned CellsParameter = FirstIndexParameter + MaxRank;

/// The type of a kernel's body.
llvm::FunctionType *bodyType(llvm::LLVMContext &Context);

/// Brings a stage's functions into \p Into, reading the version's arguments.
/// They are by Role, and null where it has none.
std::array<llvm::Function *, RoleCount> addStage(llvm::Module &Into,
                                                 const Stage &Given);

// These build in a function that has a body's parameters.

llvm::Value *loadPointer(llvm::IRBuilder<> &Builder, std::uint64_t Number);
llvm::SmallVector<llvm::Value *, MaxRank>
ownIndices(llvm::IRBuilder<> &Builder);
/// The place of the iteration in a fixed box, as threads count it.
llvm::Value *linearIndex(llvm::IRBuilder<> &Builder, const Recipe &Wanted);
llvm::Value *addressAt(llvm::IRBuilder<> &Builder, const Walk &Along,
                       llvm::ArrayRef<llvm::Value *> Indices);

} // namespace kokkos_clang

#endif
