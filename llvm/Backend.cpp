#include "Backend.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

std::unique_ptr<TargetMachine> kokkos_clang::createBackend(const Triple &Target,
                                                           StringRef Processor,
                                                           StringRef Features) {
  std::string Error;
  TargetOptions Options;
  // Which multiply-adds are fused was settled by fixMath.
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(Target, Error)
          ->createTargetMachine(Target, Processor, Features, Options,
                                Reloc::PIC_, CodeModel::Small,
                                CodeGenOptLevel::Aggressive));
}

std::string kokkos_clang::emitCode(Module &Code, TargetMachine &Machine,
                                   CodeGenFileType Kind) {
  SmallString<0> Bytes;
  raw_svector_ostream Out(Bytes);
  legacy::PassManager Passes;
  Machine.addPassesToEmitFile(Passes, Out, nullptr, Kind);
  Passes.run(Code);
  return Bytes.str().str();
}
