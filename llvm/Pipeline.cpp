#include "Pipeline.h"

#include "Embed.h"
#include "Flatten.h"
#include "Folds.h"
#include "Legality.h"
#include "LiftArguments.h"
#include "LowerToPtx.h"
#include "Markers.h"
#include "Math.h"
#include "Messages.h"
#include "Optimizer.h"
#include "Outline.h"
#include "ReferenceCounts.h"
#include "Report.h"
#include "StepWriter.h"
#include "Summarize.h"
#include "ThreadOrder.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {

/// While it lives, LLVM's diagnostics are ours: its remarks on device code mean
/// nothing to the user, and an error only means that the CPU runs the kernel.
class QuietDiagnostics {
public:
  explicit QuietDiagnostics(LLVMContext &Context)
      : Context(Context), Clang(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
    Context.setDiagnosticHandlerCallBack(
        [](const DiagnosticInfo *Info, void *Error) {
          raw_string_ostream Out(*static_cast<std::string *>(Error));
          DiagnosticPrinterRawOStream Printer(Out);
          if (Info->getSeverity() == DS_Error)
            Info->print(Printer);
        },
        &Error);
  }
  QuietDiagnostics(const QuietDiagnostics &) = delete;
  ~QuietDiagnostics() { Context.setDiagnosticHandler(std::move(Clang), true); }

  std::string Error;

private:
  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Clang;
};

/// Compiles the kernels of one file, which share the work of inlining.
class Compiler {
public:
  Compiler(Module &Host, MutableArrayRef<Marker> Markers,
           const PipelineOptions &Options);

  Refusal compile(Marker &Found, StepWriter &Steps);

private:
  void outline(Marker &Found);

  const PipelineOptions &Options;
  std::unique_ptr<TargetMachine> Machine;
  Optimizer Passes;
  Module Shared;

  Flattener Inliner;
  bool CopiesViews = false;
};

} // namespace

Compiler::Compiler(Module &Host, MutableArrayRef<Marker> Markers,
                   const PipelineOptions &Options)
    : Options(Options), Machine(createPtxMachine()), Passes(*Machine),
      Shared("kernels", Host.getContext()), Inliner(Passes) {
  retarget(Shared, *Machine);
  Outliner FromHost(Shared);
  for (Marker &Found : Markers)
    for (Function *&Entry : Found.Functions)
      if (Entry && Options.ForGpu)
        Entry = FromHost.copy(*Entry);
  // Both before any optimisation, which would otherwise decide for them.
  CopiesViews = stopCountingReferences(Shared);
  fixMath(Shared);
}

void Compiler::outline(Marker &Found) {
  KernelIR &Kernel = Found.Kernel;
  Kernel.Code = std::make_unique<Module>("kernel", Shared.getContext());
  retarget(*Kernel.Code, *Machine);
  Outliner FromShared(*Kernel.Code);
  for (auto [Entry, Name] : zip(Found.Functions, RoleNames)) {
    if (!Entry)
      continue;
    Inliner.flatten(*Entry);
    Function *Own = FromShared.copy(*Entry);
    Own->setName(Name);
    Own->setLinkage(GlobalValue::ExternalLinkage);
    Own->addParamAttr(0, Attribute::NoAlias);
    Own->addDereferenceableParamAttr(0, Kernel.Info.Objects.front().Bytes);
    Own->addParamAttr(1, Attribute::NoAlias);
  }
}

Refusal Compiler::compile(Marker &Found, StepWriter &Steps) {
  KernelIR &Kernel = Found.Kernel;
  KernelTraits &Traits = Kernel.Traits;
  if (!Options.ForGpu)
    return {Reason::CpuOnlyBuild};
  if (Traits.TheDomain == Domain::Team)
    return {Reason::TeamPolicy};
  if (Traits.ThePattern == Pattern::Scan)
    return {Reason::Scan};
  QuietDiagnostics Diagnostics(Shared.getContext());

  outline(Found);
  Steps.save("outline", *Kernel.Code);
  // First, so that code which cannot run does not count against the kernel, and
  // unrolled loops read the closure at fixed offsets.
  for (Function *F : Kernel.functions())
    Passes.simplify(*F);
  Steps.save("simplify", *Kernel.Code);
  if (CopiesViews)
    if (Refusal Refused = checkNoCopyOutlives(Kernel))
      return Refused;
  // Before the check, which allows no mention of a global variable.
  if (Refusal Refused = liftArguments(Kernel, Passes))
    return Refused;
  Steps.save("arguments", *Kernel.Code);
  if (Refusal Refused = checkLegality(Kernel))
    return Refused;
  if (Refusal Refused = summarize(Kernel, Passes))
    return Refused;
  chooseThreadOrder(Kernel);
  Traits.ShowsOrder =
      Traits.ThePattern == Pattern::Reduce && !isPureFold(Kernel, Passes);
  // After the summary, which must see the strings as reads.
  lowerMessages(Kernel);
  Steps.save("kernel", *Kernel.Code);
  Steps.saveText("summary", [&] { return printSummary(Kernel); });

  // What is embedded has no loop yet, so that it serves every target.
  raw_string_ostream Bitcode(Kernel.Bitcode);
  WriteBitcodeToFile(*Kernel.Code, Bitcode);
  if (Refusal Refused =
          lowerToGpu(*Kernel.Code, Traits, Options.Libdevice, Passes)) {
    // The simulator has the host's math library, so it can still run this.
    Kernel.Detail = Refused.Detail;
    return {};
  }
  Steps.save("gpu", *Kernel.Code);
  Kernel.Ptx = emitPtx(*Kernel.Code, *Machine);
  if (!Diagnostics.Error.empty())
    return {Reason::UnsupportedOperation, Diagnostics.Error};
  Steps.saveText("ptx", [&] { return Kernel.Ptx; });
  return {};
}

/// Keeps only what says why the kernel stays on the CPU.
static void decline(KernelIR &Kernel, Refusal Refused) {
  KernelIR Bare;
  Bare.Info = std::move(Kernel.Info);
  Bare.Traits = Kernel.Traits;
  Bare.Traits.Declined = Refused.Why;
  Bare.Detail = std::move(Refused.Detail);
  Kernel = std::move(Bare);
}

static Error compileKernels(Module &Host, MutableArrayRef<Marker> Markers,
                            const PipelineOptions &Options) {
  Compiler Kernels(Host, Markers, Options);
  StepWriter Steps(Options.SaveDirectory);
  for (Marker &Found : Markers) {
    KernelIR &Kernel = Found.Kernel;
    Steps.beginKernel(Kernel.Info);
    if (Refusal Refused = Kernels.compile(Found, Steps))
      decline(Kernel, std::move(Refused));
    Kernel.Code.reset();
    if (Error Failed = Steps.takeError())
      return Failed;
    if (!Options.Architecture.empty() && !Kernel.Ptx.empty())
      if (Error Failed =
              assemble(Kernel.Ptx, Options.Ptxas, Options.Architecture)
                  .moveInto(Kernel.MachineCode))
        return Failed;
    emitRemarks(Kernel, *Found.Call->getFunction());
  }

  // Last, or a kernel that launches another would take a copy of it along.
  for (Marker &Found : Markers) {
    Found.Call->replaceAllUsesWith(embed(Found.Kernel, Host));
    Found.Call->eraseFromParent();
  }
  return Error::success();
}

PreservedAnalyses KernelsPass::run(Module &Host, ModuleAnalysisManager &) {
  Expected<std::vector<Marker>> Markers = takeMarkers(Host);
  if (Markers && Markers->empty())
    return PreservedAnalyses::all();
  if (Error Failed = Markers ? compileKernels(Host, *Markers, Options)
                             : Markers.takeError())
    Host.getContext().emitError("kokkos-clang: " + toString(std::move(Failed)));
  return PreservedAnalyses::none();
}
