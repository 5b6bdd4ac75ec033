#include "KokkosState.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

static IRBuilder<> redefine(Function &F) {
  F.deleteBody();
  F.setLinkage(GlobalValue::InternalLinkage);
  return IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F));
}

static bool calls(const User *U, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(U);
  return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
}

/// Stops building the strings that serve only as a label, which would need the
/// heap.
static void dropLabels(Function &F) {
  constexpr StringLiteral ParallelFor = "_ZN6Kokkos12parallel_for";
  auto ChangesString = [](const User *U) {
    return calls(U, "_ZNSt7__cxx1112basic_string");
  };
  auto IsLaunch = [&](const User *U) { return calls(U, ParallelFor); };
  SmallSetVector<Instruction *, 8> Unneeded;
  for (Instruction &I : F.getEntryBlock()) {
    const bool IsLabel =
        F.getName().starts_with(ParallelFor) ||
        (any_of(I.users(), IsLaunch) && all_of(I.users(), [&](const User *U) {
           return IsLaunch(U) || isa<LifetimeIntrinsic>(U) ||
                  (ChangesString(U) && U->use_empty());
         }));
    for (User *U : I.users())
      if (isa<AllocaInst>(I) && IsLabel && ChangesString(U) && U->use_empty() &&
          U->getOperand(0) == &I)
        Unneeded.insert(cast<Instruction>(U));
  }
  for (Instruction *Call : Unneeded)
    Call->eraseFromParent();
}

void kokkos_clang::assumeKokkosState(Module &M) {
  for (Function &F : M) {
    if (!F.isDeclaration())
      dropLabels(F);
    StringRef Name = F.getName();
    // An allocator<char>, made and unmade for such a string, is empty.
    if (Name == "_ZNSaIcEC1Ev" || Name == "_ZNSaIcED1Ev")
      redefine(F).CreateRetVoid();
    if (!Name.consume_front("_ZN6Kokkos"))
      continue;
    // An inner loop is part of its kernel, and is not reported to tools.
    if (is_contained({"14is_initializedEv", "12is_finalizedEv",
                      "5Tools20profileLibraryLoadedEv"},
                     Name)) {
      redefine(F).CreateRet(
          ConstantInt::getBool(M.getContext(), Name == "14is_initializedEv"));
    } else if (Name == "6OpenMPC1Ev") {
      // An instance with nothing behind it. Whatever would look there is still
      // external.
      IRBuilder<> Builder = redefine(F);
      Builder.CreateMemSet(F.getArg(0), Builder.getInt8(0),
                           F.getParamDereferenceableBytes(0), {});
      Builder.CreateRetVoid();
    } else if (Name == "6OpenMPD1Ev" ||
               Name.starts_with(
                   "4Impl36SharedAllocationDisableTrackingGuard") ||
               Name.ends_with("set_auto_chunk_sizeEv")) {
      redefine(F).CreateRetVoid();
    }
  }
}
