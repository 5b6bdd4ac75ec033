// Under -g, Nsight should show the user's lines. Full debug information would
// make ptxas stop optimising, and each of our passes would have to maintain it.
// So instructions keep their lines, but no function has a scope until the end.

#include "Lines.h"

#include "Exports.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

static bool isForDebugging(const DILocation &Line) {
  return Line.getScope()->getSubprogram()->getUnit()->getEmissionKind() !=
         DICompileUnit::NoDebug;
}

void kokkos_clang::keepOnlyLines(Function &Copy) {
  SmallVector<std::pair<Instruction *, DebugLoc>> Lines;
  if (!isLibraryFunction(Copy))
    for (Instruction &I : instructions(Copy))
      if (I.getDebugLoc() && isForDebugging(*I.getDebugLoc()))
        Lines.emplace_back(&I, I.getDebugLoc());
  stripDebugInfo(Copy);
  for (auto &[I, Line] : Lines)
    I->setDebugLoc(Line);
}

/// PTX has no way to escape a quotation mark.
static DIFile *withoutQuotes(const DIFile &File) {
  auto Plain = [](StringRef Text) {
    std::string Copy = Text.str();
    std::ranges::replace(Copy, '"', '_');
    return Copy;
  };
  return DIFile::get(File.getContext(), Plain(File.getFilename()),
                     Plain(File.getDirectory()));
}

void kokkos_clang::settleLines(Module &M) {
  SmallVector<Instruction *> Located;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.getDebugLoc())
        Located.push_back(&I);
  if (NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
    Units->eraseFromParent();
  if (Located.empty())
    return;

  DIBuilder Builder(M);
  DIFile *File = withoutQuotes(*Located.front()->getDebugLoc()->getFile());
  Builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C_plus_plus),
                            File, "kokkos-clang", /*isOptimized=*/true, "", 0,
                            "", DICompileUnit::DebugDirectivesOnly);
  DISubprogram *Scope = Builder.createFunction(
      File, "kernel", "", File, 0, Builder.createSubroutineType({}), 0,
      DINode::FlagZero, DISubprogram::SPFlagDefinition);
  for (Instruction *I : Located) {
    const DILocation &Old = *I->getDebugLoc();
    I->setDebugLoc(DILocation::get(
        M.getContext(), Old.getLine(), Old.getColumn(),
        Builder.createLexicalBlockFile(Scope, withoutQuotes(*Old.getFile()))));
  }
  Builder.finalize();
  M.setModuleFlag(Module::Warning, "Debug Info Version",
                  DEBUG_METADATA_VERSION);
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel)
      F.setSubprogram(Scope);
}
