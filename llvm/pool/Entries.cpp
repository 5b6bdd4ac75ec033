#include "Entries.h"

#include "LowerToPool.h"
#include "common/EntryNames.h"
#include "llvm/Optimizer.h"
#include "llvm/QuietDiagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace kokkos_clang;

/// On a declaration: the kernel's bitcode and its traits.
static constexpr StringLiteral SourceNote = "kokkos.pool";
static constexpr StringLiteral ProcessorAttributes[] = {
    "target-cpu", "target-features", "tune-cpu", "prefer-vector-width"};

bool kokkos_clang::wantsPoolEntries(const Function &Launcher) {
  return none_of(
      ArrayRef{Attribute::OptimizeNone, Attribute::SanitizeAddress,
               Attribute::SanitizeHWAddress, Attribute::SanitizeMemory,
               Attribute::SanitizeThread},
      [&](Attribute::AttrKind Each) { return Launcher.hasFnAttribute(Each); });
}

Function *kokkos_clang::declarePoolEntry(const KernelIR &Kernel,
                                         Function &Launcher) {
  LLVMContext &Context = Launcher.getContext();
  Type *Pointer = PointerType::getUnqual(Context);
  Function *Entry = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer, Pointer},
                        false),
      GlobalValue::ExternalLinkage,
      "kokkos.pool." + entryNameFor(Kernel.Info.Name, Kernel.Info.location()),
      Launcher.getParent());
  Entry->setMetadata(
      SourceNote,
      MDNode::get(Context,
                  {MDString::get(Context, Kernel.Bitcode),
                   MDString::get(
                       Context, {reinterpret_cast<const char *>(&Kernel.Traits),
                                 sizeof(KernelTraits)})}));
  // The runtime uses no entry on a processor older than this.
  Entry->addFnAttr("target-cpu", "x86-64-v3");
  const auto Features =
      split(Launcher.getFnAttribute("target-features").getValueAsString(), ',');
  if (is_contained(Features, "+avx2") && is_contained(Features, "+fma"))
    for (const StringRef Name : ProcessorAttributes)
      if (Launcher.hasFnAttribute(Name))
        Entry->addFnAttr(Launcher.getFnAttribute(Name));
  return Entry;
}

/// Under -ffp-contract=fast the host's back end fuses what it can, whatever the
/// flags. A version's does not.
static void keepProductsApart(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::FMul || I.hasAllowContract())
      continue;
    CallInst *Fence =
        IRBuilder<>(I.getNextNode()).CreateArithmeticFence(&I, I.getType());
    I.replaceUsesWithIf(
        Fence, [&](const Use &Each) { return Each.getUser() != Fence; });
  }
}

static std::unique_ptr<Module> compileEntry(Function &Declared,
                                            Optimizer &Passes) {
  const MDNode &Source = *Declared.getMetadata(SourceNote);
  auto Part = [&](unsigned Which) {
    return cast<MDString>(Source.getOperand(Which))->getString();
  };
  // The reader needs its bytes aligned.
  const std::string Bitcode = Part(0).str();
  std::unique_ptr<Module> Code = cantFail(
      parseBitcodeFile(MemoryBufferRef(Bitcode, ""), Declared.getContext()));
  KernelTraits Traits;
  copy(Part(1), reinterpret_cast<char *>(&Traits));
  retarget(*Code, Passes.machine());
  Function &Entry = *lowerToPool(*Code, Traits, Passes);
  Entry.setName(Declared.getName());

  for (NamedMDNode &Note : make_early_inc_range(Code->named_metadata()))
    Note.eraseFromParent();
  Code->setTargetTriple(Declared.getParent()->getTargetTriple());
  for (Function &F : *Code) {
    if (F.isDeclaration())
      continue;
    F.addFnAttrs(
        AttrBuilder(F.getContext(), Declared.getAttributes().getFnAttrs()));
    F.setUWTableKind(Declared.getParent()->getUwtable());
    // Link-time optimisation must not fold its math either.
    F.addFnAttr("no-builtins");
    keepProductsApart(F);
  }
  return Code;
}

PreservedAnalyses PoolEntriesPass::run(Module &Host, ModuleAnalysisManager &) {
  SmallVector<Function *> Declared;
  for (Function &F : Host)
    if (F.hasMetadata(SourceNote) && F.isDeclaration() && !F.use_empty())
      Declared.push_back(&F);
  if (Declared.empty())
    return PreservedAnalyses::all();

  const QuietDiagnostics Quiet(Host.getContext());
  const std::unique_ptr<TargetMachine> Machine = createPoolMachine(
      Declared.front()->getFnAttribute("target-cpu").getValueAsString(),
      Declared.front()->getFnAttribute("target-features").getValueAsString());
  Optimizer Passes(*Machine);
  Linker IntoHost(Host);
  for (Function *F : Declared) {
    const std::string Name = F->getName().str();
    if (IntoHost.linkInModule(compileEntry(*F, Passes)))
      reportFatalInternalError("kokkos-clang: cannot link a kernel: " +
                               Twine(Quiet.Error));
    Host.getFunction(Name)->setLinkage(GlobalValue::InternalLinkage);
  }
  return PreservedAnalyses::none();
}
