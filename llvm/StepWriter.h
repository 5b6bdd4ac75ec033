#ifndef KOKKOS_CLANG_LLVM_STEPWRITER_H
#define KOKKOS_CLANG_LLVM_STEPWRITER_H

#include "SourceInfo.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace kokkos_clang {

/// Serves -fkokkos-save-kernels: writes DIRECTORY/FILE-NAME.STEP for each step
/// of each kernel. Does nothing if the directory is empty.
class StepWriter {
public:
  explicit StepWriter(std::string Directory)
      : Directory(std::move(Directory)) {}

  void beginKernel(const SourceInfo &Info);
  void save(llvm::StringRef Step, const llvm::Module &Code);
  void saveText(const llvm::Twine &Suffix,
                llvm::function_ref<std::string()> Text);
  llvm::Error takeError();

private:
  std::string Directory;
  std::string Stem;
  llvm::StringMap<unsigned> Uses;
  std::error_code Failure;
};

} // namespace kokkos_clang

#endif
