#ifndef KOKKOS_CLANG_LLVM_OUTLINE_H
#define KOKKOS_CLANG_LLVM_OUTLINE_H

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace kokkos_clang {

/// Copies functions, and all that they reach, into another module. The copies
/// know nothing of the host's processor, of exceptions, or of any debug
/// information but lines.
/// A variable that can change is only declared, so that nothing folds it.
class Outliner final : llvm::ValueMaterializer {
public:
  explicit Outliner(llvm::Module &Into) : Into(Into) {}

  llvm::Function *copy(llvm::Function &Original);

private:
  llvm::Value *materialize(llvm::Value *Original) override;
  llvm::Value *map(const llvm::Value &Original);
  void copyBody(const llvm::Function &From, llvm::Function &To);

  llvm::Module &Into;
  llvm::ValueToValueMapTy Copies;
  llvm::SmallVector<std::pair<llvm::GlobalObject *, llvm::GlobalObject *>>
      Unfinished;
};

/// Whether a copy, or anything inlined into it, had a handler for exceptions.
bool mayCatch(const llvm::Function &Copy);

} // namespace kokkos_clang

#endif
