#include "KokkosState.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

static IRBuilder<> redefine(Function &F) {
  F.deleteBody();
  F.setLinkage(GlobalValue::InternalLinkage);
  return IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F));
}

void kokkos_clang::assumeKokkosState(Module &M) {
  for (Function &F : M) {
    StringRef Name = F.getName();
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
               Name.ends_with("19set_auto_chunk_sizeEv")) {
      redefine(F).CreateRetVoid();
    }
  }
}
