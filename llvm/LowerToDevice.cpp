#include "LowerToDevice.h"

#include "Libraries.h"
#include "common/Grid.h"
#include "common/Kernel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace kokkos_clang;

void kokkos_clang::linkLibrary(Module &Into, StringRef Bitcode) {
  std::unique_ptr<Module> Library = cantFail(
      getLazyBitcodeModule(MemoryBufferRef(Bitcode, ""), Into.getContext()));
  Library->setTargetTriple(Into.getTargetTriple());
  Library->setDataLayout(Into.getDataLayout());
  // It was compiled as host code, which settles nothing but the ABI.
  for (Function &F : *Library)
    for (const char *Name : {"target-cpu", "target-features", "tune-cpu"})
      F.removeFnAttr(Name);
  if (Linker::linkModules(Into, std::move(Library), Linker::LinkOnlyNeeded))
    reportFatalInternalError("kokkos-clang: cannot link the device library");
}

void kokkos_clang::keepOnly(Function &Entry) {
  for (GlobalObject &Object : Entry.getParent()->global_objects()) {
    if (&Object == &Entry || Object.isDeclaration() ||
        Object.hasAppendingLinkage())
      continue;
    Object.setComdat(nullptr);
    Object.setLinkage(GlobalValue::InternalLinkage);
    if (auto *F = dyn_cast<Function>(&Object))
      if (!F->hasFnAttribute(Attribute::NoInline))
        F->addFnAttr(Attribute::AlwaysInline);
  }
}

static StringRef loopFor(const KernelTraits &Traits) {
  if (Traits.TheDomain == Domain::Team)
    return Traits.ThePattern == Pattern::For ? "kokkosRunTeams"
                                             : "kokkosRunTeamsReduce";
  if (Traits.ThePattern == Pattern::Scan)
    return "kokkosRunScan";
  if (Traits.ThePattern == Pattern::For)
    return Traits.HasBins ? "kokkosRunForWithBins" : "kokkosRunFor";
  if (Traits.IsNarrow)
    return "kokkosRunNarrowReduce";
  return reducesInRegisters(Traits) ? "kokkosRunReduce"
                                    : "kokkosRunReduceInMemory";
}

Function &kokkos_clang::lowerToDevice(Module &Kernel,
                                      const KernelTraits &Traits) {
  IRBuilder<> Builder(Kernel.getContext());
  Type *Void = Builder.getVoidTy();
  Type *Pointer = Builder.getPtrTy();
  Function *Entry =
      Function::Create(FunctionType::get(Void, Pointer, false),
                       GlobalValue::ExternalLinkage, EntryName, Kernel);
  Entry->setConvergent();
  Entry->setDoesNotThrow();
  Builder.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", Entry));
  Value *Arguments = Builder.CreateConstInBoundsGEP1_64(
      Builder.getInt8Ty(), Entry->getArg(0), sizeof(Grid));
  if (!passesArgumentsInline(Traits))
    Arguments = Builder.CreateLoad(Pointer, Arguments);
  Builder.CreateCall(
      Kernel.getOrInsertFunction(loopFor(Traits), Void, Pointer, Pointer),
      {Entry->getArg(0), Arguments});
  Builder.CreateRetVoid();

  defineConstant(Kernel, "KokkosTraits", Traits);
  linkLibrary(Kernel, deviceLibrary());
  return *Entry;
}
