#include "Exports.h"

#include "Math.h"
#include "Messages.h"
#include "ReferenceCounts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace kokkos_clang;

static bool isInNamespace(const Function &F, StringRef Mangled) {
  StringRef Name = F.getName();
  return Name.consume_front("_Z") && Name.ltrim("ZNKR").starts_with(Mangled);
}

bool kokkos_clang::isLibraryFunction(const Function &F) {
  return any_of(std::array{"S", "6Kokkos", "5desul", "12kokkos_clang"},
                [&](StringRef Mangled) { return isInNamespace(F, Mangled); });
}

bool kokkos_clang::isHostOnly(const Function &Declared) {
  static const TargetLibraryInfoImpl Library(Triple("x86_64-linux-gnu"));
  const StringRef Name = Declared.getName();
  LibFunc Known{};
  return TargetLibraryInfo(Library).getLibFunc(Name, Known) ||
         isInNamespace(Declared, "S") || isInNamespace(Declared, "6Kokkos") ||
         any_of(std::array{"__", "kokkosClang", "omp_", "pthread_", "MPI_"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Handlers do not count: a device runs none.
static bool mayRun(const BasicBlock &Block) {
  SmallSetVector<const BasicBlock *, 8> Before;
  Before.insert(&Block);
  for (unsigned Next = 0; Next < Before.size(); ++Next) {
    if (Before[Next]->isEntryBlock())
      return true;
    if (!Before[Next]->isEHPad())
      Before.insert_range(predecessors(Before[Next]));
  }
  return false;
}

static SetVector<const Function *> findHostOnly(const Module &Host) {
  SetVector<const Function *> Found;
  for (const Function &F : Host)
    if (F.isDeclaration() && !F.isIntrinsic() && isHostOnly(F) && !isMath(F) &&
        !countsReferences(F))
      Found.insert(&F);
  for (unsigned Next = 0; Next < Found.size(); ++Next)
    for (const User *U : Found[Next]->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        if (!Found.contains(Call->getFunction()) && !maySendMessage(*Call) &&
            mayRun(*Call->getParent()))
          Found.insert(Call->getFunction());
  return Found;
}

std::vector<Function *> kokkos_clang::findExports(Module &Host) {
  const SetVector<const Function *> HostOnly = findHostOnly(Host);
  std::vector<Function *> Exports;
  for (Function &F : Host) {
    if (F.isDeclarationForLinker() || F.isInterposable() ||
        HostOnly.contains(&F) || F.getName() == "main" || F.hasSection() ||
        F.getName().contains(".omp_") || isInNamespace(F, "12kokkos_clang") ||
        isInNamespace(F, "6Kokkos"))
      continue;
    if (F.hasExternalLinkage() || F.hasWeakODRLinkage() || F.hasAddressTaken())
      Exports.push_back(&F);
  }
  return Exports;
}
