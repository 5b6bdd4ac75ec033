#include "Compile.h"

#include "DeviceCalls.h"
#include "Folds.h"
#include "KokkosState.h"
#include "Legality.h"
#include "LiftArguments.h"
#include "LowerToPtx.h"
#include "Math.h"
#include "Messages.h"
#include "Optimizer.h"
#include "QuietDiagnostics.h"
#include "ReferenceCounts.h"
#include "Report.h"
#include "Summarize.h"
#include "ThreadOrder.h"
#include "Unroll.h"
#include "common/Grid.h"
#include "pool/LowerToPool.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace kokkos_clang;

void kokkos_clang::prepareForDevice(Module &M) {
  stopCountingReferences(M);
  assumeKokkosState(M);
  fixMath(M);
  declareDeviceCalls(M);
}

static Refusal runSteps(KernelIR &Kernel, Optimizer &Passes,
                        std::optional<StringRef> Libdevice, StepWriter &Steps) {
  KernelTraits &Traits = Kernel.Traits;
  if (Traits.ThePattern == Pattern::Scan && !reducesInRegisters(Traits))
    return {Reason::TooLarge, "the value of a scan"};
  const QuietDiagnostics Diagnostics(Kernel.Code->getContext());

  Steps.save("outline", *Kernel.Code);
  // First, so that code which cannot run does not count against the kernel, and
  // unrolled loops read the closure at fixed offsets.
  for (Function *F : Kernel.functions()) {
    F->addParamAttr(0, Attribute::NoAlias);
    F->addDereferenceableParamAttr(0, Kernel.Info.Objects.front().Bytes);
    F->addParamAttr(1, Attribute::NoAlias);
    Passes.simplify(*F);
  }
  if (Traits.TheDomain != Domain::Team)
    unrollComponents(*Kernel.function(Body), Passes);
  Steps.save("simplify", *Kernel.Code);
  if (Refusal Refused = checkNoCopyOutlives(Kernel))
    return Refused;
  // Before the check, which allows no mention of a global variable.
  Refusal Unlifted = liftArguments(Kernel, Passes);
  Steps.save("arguments", *Kernel.Code);
  if (Unlifted)
    return Unlifted;
  if (Refusal Refused = checkLegality(Kernel))
    return Refused;
  // Before teams get their lanes, which would hide the accumulator's path.
  Traits.ShowsOrder =
      Traits.ThePattern != Pattern::For && !isPureFold(Kernel, Passes);
  if (Refusal Refused = summarize(Kernel, Passes))
    return Refused;
  chooseThreadOrder(Kernel);
  // After the summary, which must see strings as reads, and scratch as scratch.
  lowerMessages(Kernel);
  lowerDeviceCalls(Kernel);
  // Other threads would wait for one that gave up, or go on from its value.
  if (Traits.MayOverflow &&
      (Traits.TheDomain == Domain::Team || Traits.ThePattern == Pattern::Scan ||
       Traits.UsesLocks))
    return {Reason::Recursion,
            "recursion in a team, in a scan or beside a wide atomic"};
  Steps.save("kernel", *Kernel.Code);
  Steps.saveText("summary", [&] { return printSummary(Kernel); });

  // What is embedded has no loop yet, so that it serves every target.
  nameMathAsLibdevice(*Kernel.Code);
  Passes.removeUnused(*Kernel.Code);
  Kernel.MayRunOnPool = mayRunOnPool(Kernel, Passes);
  noteLibdevice(*Kernel.Code, Libdevice.value_or(""));
  raw_string_ostream Bitcode(Kernel.Bitcode);
  WriteBitcodeToFile(*Kernel.Code, Bitcode);
  if (!Libdevice)
    return {};
  if (Refusal Refused = lowerToGpu(*Kernel.Code, Traits, *Libdevice, Passes)) {
    // The simulator has the host's math library, so it can still run this.
    Kernel.Detail = Refused.Detail;
    return {};
  }
  Steps.save("gpu", *Kernel.Code);
  Kernel.Ptx = emitPtx(*Kernel.Code, Passes.machine());
  if (!Diagnostics.Error.empty())
    return {Reason::UnsupportedOperation, Diagnostics.Error};
  Steps.saveText("ptx", [&] { return Kernel.Ptx; });
  return {};
}

void kokkos_clang::decline(KernelIR &Kernel, Refusal Refused) {
  KernelIR Bare;
  Bare.Info = std::move(Kernel.Info);
  Bare.Traits = Kernel.Traits;
  Bare.Traits.Declined = Refused.Why;
  Bare.Detail = std::move(Refused.Detail);
  Bare.AwaitsLinking = Refused.AwaitsLinking;
  Kernel = std::move(Bare);
}

void kokkos_clang::compile(KernelIR &Kernel, Optimizer &Passes,
                           std::optional<StringRef> Libdevice,
                           StepWriter &Steps) {
  if (Refusal Refused = runSteps(Kernel, Passes, Libdevice, Steps))
    decline(Kernel, std::move(Refused));
  Kernel.Code.reset();
}
