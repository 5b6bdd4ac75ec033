#ifndef KOKKOS_CLANG_LLVM_FUSION_CELLS_H
#define KOKKOS_CLANG_LLVM_FUSION_CELLS_H

#include "common/Recipe.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

namespace kokkos_clang {

/// Makes the code that keeps one iteration's cells in registers.
class Cells {
public:
  Cells(llvm::Module &M, const Recipe &Wanted);

  /// Sends the accesses of \p F along their routes, and tells LLVM which cannot
  /// alias.
  void route(llvm::Function &F, const Stage &Given);
  /// Adds the next stage, once it is routed.
  void addStage(llvm::Function &Body) { Bodies.push_back(&Body); }

  /// Loads the cells and runs the stages that \p Stages has bits for, in a
  /// function with a body's parameters. Returns the address of the cells.
  llvm::Value *run(llvm::IRBuilder<> &Builder, std::uint64_t Stages);
  void store(llvm::IRBuilder<> &Builder, llvm::Value *Kept);

  /// The functions that recompute. Until they are inlined, LLVM can merge equal
  /// calls.
  auto recomputers() const { return llvm::make_second_range(Recomputers); }

private:
  llvm::Value *cellOf(llvm::IRBuilder<> &Builder, llvm::Value *Kept,
                      unsigned TheArea, std::uint32_t Offset) const;
  void describe(llvm::Instruction &I, llvm::ArrayRef<unsigned> Areas) const;
  void move(llvm::IRBuilder<> &Builder, llvm::Value *Kept, unsigned TheArea,
            bool Stores);
  llvm::Value *writtenOf(llvm::IRBuilder<> &Builder, llvm::Value *Kept,
                         unsigned TheArea) const;
  void storeCoalesced(llvm::IRBuilder<> &Builder, llvm::Value *Kept,
                      unsigned TheArea);
  llvm::Function *recomputer(std::uint64_t Stages);
  llvm::Value *recompute(llvm::Instruction &Reader, llvm::Value *Address,
                         const Route &Way);

  llvm::Module &M;
  const Recipe &Wanted;
  /// An array for each area, empty unless it has cells; and then for each area
  /// a mask of the granules written, if it is only written.
  llvm::StructType *AllCells = nullptr;
  /// By area.
  std::vector<llvm::Metadata *> Scopes;
  std::vector<llvm::Function *> Bodies;
  std::map<std::uint64_t, llvm::Function *> Recomputers;
};

} // namespace kokkos_clang

#endif
