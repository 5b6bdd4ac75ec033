#include "Version.h"

#include "Constants.h"
#include "Fuse.h"
#include "llvm/Lines.h"
#include "llvm/LowerToDevice.h"
#include "llvm/LowerToPtx.h"
#include "llvm/Math.h"
#include "llvm/Optimizer.h"
#include "llvm/QuietDiagnostics.h"
#include "llvm/Unroll.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace kokkos_clang;

std::string kokkos_clang::compileVersion(const Recipe &Wanted, bool ForGpu) {
  LLVMContext Context;
  const QuietDiagnostics Diagnostics(Context);
  const std::unique_ptr<TargetMachine> Machine =
      createPtxMachine(Wanted.Traits.HasLargeParameters);
  Optimizer Passes(*Machine);
  Module Code("version", Context);
  retarget(Code, *Machine);
  fuse(Code, Wanted, Passes);

  // The loop around the kernel reads the Grid, so it must be inlined first.
  auto Specialize = [&](Function &Entry) {
    Passes.inlineMarked(Code);
    Passes.run(
        "sroa,loop(loop-rotate,loop-unroll-full),instsimplify,simplifycfg",
        Entry);
    foldKnownBytes(Entry, Wanted.Constants);
  };
  if (!ForGpu) {
    Function &Entry = lowerToDevice(Code, Wanted.Traits);
    keepOnly(Entry);
    Specialize(Entry);
    settleLines(Code);
    std::string Bitcode;
    raw_string_ostream Out(Bitcode);
    WriteBitcodeToFile(Code, Out);
    return Bitcode;
  }

  if (lowerToGpu(
          Code, Wanted.Traits, notedLibdevice(Code), Passes,
          [&](Function &Entry) {
            Specialize(Entry);
            Entry.addFnAttr("nvvm.maxntid", std::to_string(Wanted.Threads));
            // With few threads, each may have all the registers that it can
            // use.
            if (Wanted.Traits.IsNarrow)
              Entry.addFnAttr("nvvm.minctasm", "1");
            Passes.simplify(Entry);
            unrollLongLoops(Entry, Wanted.Traits.IsNarrow ? 64 : 16, Passes);
          }))
    return "";
  std::string Ptx = emitPtx(Code, *Machine);
  return Diagnostics.Error.empty() ? Ptx : "";
}
