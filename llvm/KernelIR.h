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
/// body takes MaxRank indices after that, and join a second value. Gather is
/// like the body: it is a scan's first pass, or joins the members of a team.
enum Role : std::uint8_t { Body, Gather, Init, Join, Final, RoleCount };
inline constexpr const char *RoleNames[RoleCount] = {
    "kokkosBody", "kokkosGather", "kokkosInit", "kokkosJoin", "kokkosFinal"};
inline constexpr unsigned FirstIndexParameter = 2;

/// Metadata on a pointer that is known to be into the device's global memory.
inline constexpr llvm::StringLiteral DeviceAddressMark = "kokkos.device";

/// Why a step gave up on a kernel. This is not an error: the CPU runs it.
struct Refusal {
  Reason Why = Reason::None;
  std::string Detail = {};
  /// Code from another file might lift it.
  bool AwaitsLinking = false;

  explicit operator bool() const { return Why != Reason::None; }
};

struct KernelIR {
  SourceInfo Info;
  KernelTraits Traits;
  std::string Detail;
  std::unique_ptr<llvm::Module> Code;
  /// It was declined for a call that linking may resolve.
  bool AwaitsLinking = false;
  bool MayRunOnPool = false;

  // Where its arguments come from.
  std::vector<std::string> Globals;
  std::vector<Source> Sources;
  std::vector<Piece> Pieces;
  std::vector<Integer> Integers;
  /// The pointers among the arguments, by offset, as the source knows them.
  std::map<std::uint32_t, Field> Pointers;

  /// The sizes of the objects that some of those point to, and cannot leave.
  std::map<std::uint32_t, std::uint32_t> ObjectBytes;

  // What it reads and writes.
  std::vector<Root> Roots;
  std::vector<Field> RootFields;
  std::vector<Node> Nodes;
  std::vector<Access> Accesses;
  std::vector<LoopCost> Loops;
  std::vector<NestedRange> Ranges;
  std::vector<Hazard> Hazards;
  std::vector<ScratchUse> ScratchUses;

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

/// If \p V is a load of one of its function's arguments, gives the offset.
std::optional<std::uint32_t> argumentOffset(const llvm::Value &V);

/// Notes on \p I which access of the summary goes through its \p Operand.
void tagAccess(llvm::Instruction &I, unsigned Operand, std::uint32_t Number);
/// The operands of \p I that have such a note, each with its access.
llvm::SmallVector<std::pair<llvm::Use *, std::uint32_t>, 2>
taggedAccesses(llvm::Instruction &I);

} // namespace kokkos_clang

#endif
