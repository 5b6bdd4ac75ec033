// A kernel on its way through the pipeline: see docs/architecture.md.

#ifndef KOKKOS_CLANG_LLVM_KERNELIR_H
#define KOKKOS_CLANG_LLVM_KERNELIR_H

#include "SourceInfo.h"
#include "common/Summary.h"
#include "common/Traits.h"

#include "llvm/IR/Module.h"

#include <map>
#include <memory>

namespace kokkos_clang {

/// A kernel's functions. All take the arguments, then a reduction's value; the
/// body takes MaxRank indices after that, and join a second value.
enum Role : std::uint8_t { Body, Init, Join, Final, RoleCount };
inline constexpr const char *RoleNames[RoleCount] = {
    "kokkosBody", "kokkosInit", "kokkosJoin", "kokkosFinal"};
inline constexpr unsigned FirstIndexParameter = 2;

/// Why a step gave up on a kernel. This is not an error: the CPU runs it.
struct Refusal {
  Reason Why = Reason::None;
  std::string Detail = {};

  explicit operator bool() const { return Why != Reason::None; }
};

struct KernelIR {
  SourceInfo Info;
  KernelTraits Traits;
  std::string Detail;
  std::unique_ptr<llvm::Module> Code;

  // Where its arguments come from.
  std::vector<std::string> Globals;
  std::vector<Source> Sources;
  std::vector<Piece> Pieces;
  /// The pointers among the arguments, by offset, as the source knows them.
  std::map<std::uint32_t, Field> Pointers;

  // What it reads and writes.
  std::vector<Root> Roots;
  std::vector<Node> Nodes;
  std::vector<Access> Accesses;

  std::string Bitcode;
  std::string Ptx;
  std::string MachineCode;

  llvm::Function *function(Role Which) const {
    return Code->getFunction(RoleNames[Which]);
  }

  llvm::SmallVector<llvm::Function *, RoleCount> functions() const {
    llvm::SmallVector<llvm::Function *, RoleCount> Present;
    for (const char *Name : RoleNames)
      if (llvm::Function *F = Code->getFunction(Name))
        Present.push_back(F);
    return Present;
  }
};

/// Whether \p V is one of the overlay's functions that llvm/device defines
/// anew.
inline bool isDeviceFunction(const llvm::Value &V) {
  return llvm::isa<llvm::Function>(V) &&
         V.getName().starts_with("kokkosClangDevice");
}

/// If \p V is a load of one of its function's arguments, gives the offset.
std::optional<std::uint32_t> argumentOffset(const llvm::Value &V);

} // namespace kokkos_clang

#endif
