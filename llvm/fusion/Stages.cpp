#include "Stages.h"

#include "Constants.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace kokkos_clang;

FunctionType *kokkos_clang::bodyType(LLVMContext &Context) {
  SmallVector<Type *> Parameters(FirstIndexParameter,
                                 PointerType::getUnqual(Context));
  Parameters.append(MaxRank, Type::getInt64Ty(Context));
  return FunctionType::get(Type::getVoidTy(Context), Parameters, false);
}

Value *kokkos_clang::loadPointer(IRBuilder<> &Builder, std::uint64_t Number) {
  Value *Table = Builder.GetInsertBlock()->getParent()->getArg(0);
  LoadInst *Pointer = Builder.CreateLoad(
      Builder.getPtrTy(),
      Builder.CreateConstInBoundsGEP1_64(Builder.getPtrTy(), Table, Number));
  Pointer->setMetadata(LLVMContext::MD_invariant_load,
                       MDNode::get(Builder.getContext(), {}));
  return Pointer;
}

SmallVector<Value *, MaxRank> kokkos_clang::ownIndices(IRBuilder<> &Builder) {
  const Function &F = *Builder.GetInsertBlock()->getParent();
  return map_to_vector<MaxRank>(seq(MaxRank), [&](int D) -> Value * {
    return F.getArg(FirstIndexParameter + D);
  });
}

Value *kokkos_clang::linearIndex(IRBuilder<> &Builder, const Recipe &Wanted) {
  const auto Indices = ownIndices(Builder);
  const auto &[Lower, Upper] = Wanted.Bounds;
  Value *Linear = Builder.getInt32(0);
  for (const int D :
       reverse(ArrayRef(Wanted.Traits.Order, Wanted.Traits.Rank))) {
    Value *Steps = Builder.CreateSub(Indices[D], Builder.getInt64(Lower[D]));
    Linear = Builder.CreateAdd(
        Builder.CreateMul(Linear, Builder.getInt32(Upper[D] - Lower[D])),
        Builder.CreateTrunc(Steps, Builder.getInt32Ty()));
  }
  return Linear;
}

Value *kokkos_clang::addressAt(IRBuilder<> &Builder, const Walk &Along,
                               ArrayRef<Value *> Indices) {
  Value *Offset = Builder.getInt64(0);
  for (auto [Index, Stride] : zip(Indices, Along.Strides))
    if (Stride != 0)
      Offset = Builder.CreateAdd(
          Offset, Builder.CreateMul(Index, Builder.getInt64(Stride)));
  return Builder.CreatePtrAdd(
      loadPointer(Builder, Along.Pointer),
      Builder.CreateAdd(Offset, Builder.getInt64(Along.Offset)));
}

static Function *createStageBody(Module &Into) {
  const FunctionType *Plain = bodyType(Into.getContext());
  SmallVector<Type *> Parameters(Plain->params());
  Parameters.push_back(Parameters.front());
  Function *F = Function::Create(
      FunctionType::get(Plain->getReturnType(), Parameters, false),
      GlobalValue::ExternalLinkage, "stage", Into);
  F->setDoesNotThrow();
  return F;
}

static Function *addTransfer(Module &Into, const Transfer &Moves) {
  Function *F = createStageBody(Into);
  IRBuilder<> Builder(BasicBlock::Create(Into.getContext(), "", F));
  // The runtime cuts a transfer only where it is aligned to its element.
  const Align Aligned(MinAlign(Moves.Bytes, 8));
  Value *To = addressAt(Builder, Moves.To, ownIndices(Builder));
  CallInst *Call =
      Moves.IsCopy
          ? Builder.CreateMemCpy(
                To, Aligned,
                addressAt(Builder, Moves.From, ownIndices(Builder)), Aligned,
                Moves.Bytes)
          : Builder.CreateMemSet(To, Builder.getInt8(0), Moves.Bytes, Aligned);
  for (unsigned Operand = 0; Operand <= Moves.IsCopy; ++Operand)
    tagAccess(*Call, Operand, Operand);
  Builder.CreateRetVoid();
  return F;
}

static void readVersionsArguments(Function &F, const Stage &Given) {
  foldKnownBytes(F, Given.Constants);
  SmallVector<std::pair<Instruction *, std::uint32_t>> Pointers;
  for (Instruction &I : instructions(F))
    for (const KnownPointer &Each : Given.Pointers)
      if (I.getType()->isPointerTy() && argumentOffset(I) == Each.Offset)
        Pointers.emplace_back(&I, Each.Pointer);

  IRBuilder<> Builder(&F.getEntryBlock(),
                      F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Argument *All = F.getArg(0);
  Instruction *Own = Builder.Insert(GetElementPtrInst::CreateInBounds(
      Builder.getInt8Ty(), All, Builder.getInt64(Given.ArgumentsAt)));
  All->replaceUsesWithIf(Own, [&](const Use &U) { return U.getUser() != Own; });
  for (auto [Load, Number] : Pointers)
    Load->replaceAllUsesWith(loadPointer(Builder, Number));
}

static Function *addCellsParameter(Function &Old) {
  Function *New = createStageBody(*Old.getParent());
  New->setAttributes(Old.getAttributes());
  New->splice(New->begin(), &Old);
  for (auto [Before, After] : zip(Old.args(), New->args()))
    Before.replaceAllUsesWith(&After);
  Old.eraseFromParent();
  return New;
}

std::array<Function *, RoleCount> kokkos_clang::addStage(Module &Into,
                                                         const Stage &Given) {
  std::array<Function *, RoleCount> Roles{};
  if (Given.Bitcode.empty()) {
    Roles[Body] = addTransfer(Into, Given.Moves);
    return Roles;
  }
  std::unique_ptr<Module> Code = cantFail(
      parseBitcodeFile(MemoryBufferRef(Given.Bitcode, ""), Into.getContext()));
  Code->setTargetTriple(Into.getTargetTriple());
  Code->setDataLayout(Into.getDataLayout());
  // Files that were compiled with different options may well disagree on these.
  if (NamedMDNode *Flags = Code->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  Linker::linkModules(Into, std::move(Code));
  for (auto [F, Name] : zip(Roles, RoleNames)) {
    F = Into.getFunction(Name);
    if (!F)
      continue;
    // The next stage has the same names.
    F->setName("stage");
    readVersionsArguments(*F, Given);
  }
  Roles[Body] = addCellsParameter(*Roles[Body]);
  return Roles;
}
