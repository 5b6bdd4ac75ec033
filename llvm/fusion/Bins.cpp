#include "Bins.h"

#include "Stages.h"

using namespace llvm;
using namespace kokkos_clang;

static Value *firstBin(IRBuilder<> &Builder, const Recipe &Wanted,
                       unsigned TheArea) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  return Builder.CreateConstInBoundsGEP1_64(
      Builder.getInt8Ty(),
      Builder.CreateCall(
          M.getOrInsertFunction("kokkosSharedMemory", Builder.getPtrTy())),
      Wanted.binBytesBefore(TheArea));
}

Value *kokkos_clang::binFor(IRBuilder<> &Builder, const Recipe &Wanted,
                            unsigned TheArea, Value *Address) {
  Value *Start = addressAt(Builder, Wanted.Areas[TheArea].Start, {});
  Value *Offset = Builder.CreatePtrDiff(Builder.getInt8Ty(), Address, Start);
  return Builder.CreatePtrAdd(firstBin(Builder, Wanted, TheArea), Offset);
}

void kokkos_clang::defineBinFunctions(Module &M, const Recipe &Wanted) {
  IRBuilder<> Open(M.getContext());
  IRBuilder<> Close(M.getContext());
  Type *Void = Open.getVoidTy();
  Type *Pointer = Open.getPtrTy();
  auto Begin = [&](IRBuilder<> &Builder, FunctionCallee Declared) {
    Builder.SetInsertPoint(BasicBlock::Create(
        M.getContext(), "", cast<Function>(Declared.getCallee())));
  };
  Begin(Open, M.getOrInsertFunction("kokkosOpenBins", Void));
  Begin(Close, M.getOrInsertFunction("kokkosCloseBins", Void, Pointer));

  for (auto [Number, Each] : enumerate(Wanted.Areas)) {
    if (Each.TheKind != Area::Bins)
      continue;
    static constexpr const char *Names[] = {"Ints", "Longs", "Floats",
                                            "Doubles"};
    const std::string Name = Names[Each.Form - Access::AddsInt];
    Value *Count = Open.getInt32(Each.Bytes / Each.Granule);
    Open.CreateCall(M.getOrInsertFunction("kokkosClear" + Name, Void, Pointer,
                                          Count->getType()),
                    {firstBin(Open, Wanted, Number), Count});
    Close.CreateCall(M.getOrInsertFunction("kokkosAdd" + Name, Void, Pointer,
                                           Pointer, Count->getType()),
                     {addressAt(Close, Each.Start, {}),
                      firstBin(Close, Wanted, Number), Count});
  }
  Open.CreateRetVoid();
  Close.CreateRetVoid();
}
