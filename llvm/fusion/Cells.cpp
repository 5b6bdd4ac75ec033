// Fused, the stages of one iteration pass their values in registers:
//
//   b(i) = a(i - 1) + a(i + 1);        cell.b = a(i - 1) + a(i + 1);
//   c(i) = b(i) + b(i - 1);            cell.c = cell.b + recompute(i - 1).b;
//                                      b(i) = cell.b; c(i) = cell.c;
//
// An iteration loads its cells, runs the stages on them, and stores those that
// are still wanted; LLVM then drops the loads that nothing uses. A read of
// another iteration's cell runs the same stages again at that index. Which
// index that is comes from the address, so any expression will do.

#include "Cells.h"

#include "Bins.h"
#include "Stages.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

Cells::Cells(Module &M, const Recipe &Wanted) : M(M), Wanted(Wanted) {
  LLVMContext &Context = M.getContext();
  MDBuilder Notes(Context);
  MDNode *Domain = Notes.createAnonymousAliasScopeDomain();
  SmallVector<Type *> Arrays;
  for (const Area &Each : Wanted.Areas) {
    Scopes.push_back(Notes.createAnonymousAliasScope(Domain));
    const bool HasCells = Each.TheKind == Area::Cells;
    Arrays.push_back(ArrayType::get(
        Type::getIntNTy(Context, HasCells ? 8 * Each.Granule : 8),
        HasCells ? Each.Bytes / Each.Granule : 0));
  }
  for (const Area &Each : Wanted.Areas)
    Arrays.push_back(
        ArrayType::get(Type::getInt32Ty(Context), Each.IsWriteOnly));
  AllCells = StructType::get(Context, Arrays);
}

Value *Cells::cellOf(IRBuilder<> &Builder, Value *Kept, unsigned TheArea,
                     uint32_t Offset) const {
  return Builder.CreateConstInBoundsGEP1_64(
      Builder.getInt8Ty(), Builder.CreateStructGEP(AllCells, Kept, TheArea),
      Offset);
}

Value *Cells::writtenOf(IRBuilder<> &Builder, Value *Kept,
                        unsigned TheArea) const {
  return cellOf(Builder, Kept, Wanted.Areas.size() + TheArea, 0);
}

void Cells::describe(Instruction &I, ArrayRef<unsigned> Areas) const {
  SmallVector<Metadata *> In;
  SmallVector<Metadata *> NotIn;
  for (auto [Number, Scope] : enumerate(Scopes))
    (is_contained(Areas, Number) ? In : NotIn).push_back(Scope);
  LLVMContext &Context = I.getContext();
  for (auto [Kind, Added] : {std::pair(LLVMContext::MD_alias_scope, &In),
                             {LLVMContext::MD_noalias, &NotIn}})
    I.setMetadata(Kind, MDNode::concatenate(I.getMetadata(Kind),
                                            MDNode::get(Context, *Added)));
  const Area &First = Wanted.Areas[Areas.front()];
  const bool StaysAsItIs =
      First.TheKind == Area::ReadOnly ||
      (First.TheKind == Area::Cells &&
       (First.Stored == 0 || First.Destination != Area::InPlace));
  if (isa<LoadInst>(I) && StaysAsItIs)
    I.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
}

static Value *createLocal(IRBuilder<> &Builder, Type *T) {
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
}

static Value *isWithin(IRBuilder<> &Builder, const Box &Part,
                       const Box &Whole) {
  Value *IsInside = Builder.getTrue();
  for (auto [D, Index] : enumerate(ownIndices(Builder))) {
    if (Part.Lower[D] != Whole.Lower[D])
      IsInside = Builder.CreateAnd(
          Builder.CreateICmpSGE(Index, Builder.getInt64(Part.Lower[D])),
          IsInside);
    if (Part.Upper[D] != Whole.Upper[D])
      IsInside = Builder.CreateAnd(
          Builder.CreateICmpSLT(Index, Builder.getInt64(Part.Upper[D])),
          IsInside);
  }
  return IsInside;
}

/// Builds what \p Build does for only the iterations in \p Part of \p Whole.
static void buildWithin(IRBuilder<> &Builder, const Box &Part, const Box &Whole,
                        function_ref<void()> Build) {
  Value *IsInside = isWithin(Builder, Part, Whole);
  if (isa<Constant>(IsInside))
    return Build();
  Function *F = Builder.GetInsertBlock()->getParent();
  auto *Inside = BasicBlock::Create(F->getContext(), "", F);
  auto *After = BasicBlock::Create(F->getContext(), "", F);
  Builder.CreateCondBr(IsInside, Inside, After);
  Builder.SetInsertPoint(Inside);
  Build();
  Builder.CreateBr(After);
  Builder.SetInsertPoint(After);
}

static Walk destinationOf(const Area &In) {
  Walk Along = In.Start;
  if (In.Destination != Area::InPlace)
    Along.Pointer = In.Destination;
  return Along;
}

void Cells::storeCoalesced(IRBuilder<> &Builder, Value *Kept,
                           unsigned TheArea) {
  const Area &In = Wanted.Areas[TheArea];
  Type *Int = Builder.getInt32Ty();
  SmallVector<Value *, MaxRank> First;
  Value *Place = Builder.getInt32(0);
  for (auto [Index, Lower, Stride] :
       zip(ownIndices(Builder), In.Owners.Lower, In.Start.Strides)) {
    First.push_back(Builder.getInt64(Lower));
    Value *Steps =
        Builder.CreateTrunc(Builder.CreateSub(Index, First.back()), Int);
    Place = Builder.CreateAdd(
        Place, Builder.CreateMul(
                   Steps, Builder.getInt32(uint32_t(Stride / In.Granule))));
  }
  Value *Mask = Builder.getInt32(In.Stored);
  if (In.IsWriteOnly)
    Mask = Builder.CreateLoad(Int, writtenOf(Builder, Kept, TheArea));
  Value *IsWarpWhole = Builder.CreateICmpULT(
      linearIndex(Builder, Wanted),
      Builder.getInt32(alignDown(Wanted.iterations(), WarpSize)));
  const std::array<Value *, 9> Operands{
      addressAt(Builder, destinationOf(In), First),
      Place,
      cellOf(Builder, Kept, TheArea, 0),
      Builder.getInt32(In.Granule),
      Builder.getInt32(In.Bytes / In.Granule),
      Builder.CreateSelect(isWithin(Builder, In.Owners, Wanted.Bounds), Mask,
                           Builder.getInt32(0)),
      Builder.CreateZExt(IsWarpWhole, Int),
      Builder.getInt32(Wanted.CoalescingAt),
      Builder.getInt32(Wanted.CoalescingBytes)};
  Type *Pointer = Builder.getPtrTy();
  Builder
      .CreateCall(M.getOrInsertFunction("kokkosStoreCell", Builder.getVoidTy(),
                                        Pointer, Int, Pointer, Int, Int, Int,
                                        Int, Int, Int),
                  Operands)
      ->setConvergent();
}

void Cells::move(IRBuilder<> &Builder, Value *Kept, unsigned TheArea,
                 bool Stores) {
  const Area &In = Wanted.Areas[TheArea];
  if (In.TheKind != Area::Cells)
    return;
  if (Stores && In.IsCoalesced)
    return storeCoalesced(Builder, Kept, TheArea);
  if (In.IsWriteOnly) {
    Builder.CreateStore(Builder.getInt32(0), writtenOf(Builder, Kept, TheArea));
    return;
  }
  const Walk Along = Stores ? destinationOf(In) : In.Start;
  buildWithin(Builder, In.Owners, Wanted.Bounds, [&] {
    Value *Address = addressAt(Builder, Along, ownIndices(Builder));
    for (uint32_t At = 0; At < In.Bytes; At += In.Granule) {
      if (Stores && !(In.Stored >> At / In.Granule & 1))
        continue;
      Value *Far = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Address, At);
      Value *Near = cellOf(Builder, Kept, TheArea, At);
      Instruction *Load = Builder.CreateLoad(Builder.getIntNTy(8 * In.Granule),
                                             Stores ? Near : Far);
      Instruction *Store = Builder.CreateStore(Load, Stores ? Far : Near);
      describe(Stores ? *Store : *Load, TheArea);
    }
  });
}

Value *Cells::run(IRBuilder<> &Builder, uint64_t Stages) {
  Value *Kept = createLocal(Builder, AllCells);
  for (unsigned TheArea = 0; TheArea < Wanted.Areas.size(); ++TheArea)
    move(Builder, Kept, TheArea, /*Stores=*/false);
  SmallVector<Value *> Operands(
      make_pointer_range(Builder.GetInsertBlock()->getParent()->args()));
  Operands.push_back(Kept);
  for (auto [Number, Body] : enumerate(Bodies))
    if (Stages >> Number & 1)
      buildWithin(Builder, Wanted.Stages[Number].Bounds, Wanted.Bounds,
                  [&] { Builder.CreateCall(Body, Operands); });
  return Kept;
}

void Cells::store(IRBuilder<> &Builder, Value *Kept) {
  for (unsigned TheArea = 0; TheArea < Wanted.Areas.size(); ++TheArea)
    move(Builder, Kept, TheArea, /*Stores=*/true);
}

Function *Cells::recomputer(uint64_t Stages) {
  Function *&F = Recomputers[Stages];
  if (F)
    return F;
  F = Function::Create(
      FunctionType::get(AllCells, bodyType(M.getContext())->params(), false),
      GlobalValue::InternalLinkage, "recompute", M);
  F->setOnlyReadsMemory();
  F->setWillReturn();
  F->setDoesNotThrow();
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", F));
  Builder.CreateRet(Builder.CreateLoad(AllCells, run(Builder, Stages)));
  return F;
}

/// Finds the iteration whose cell starts at \p Address. Returns whether there
/// is one.
static Value *findOwner(IRBuilder<> &Builder, const Area &In, Value *Address,
                        MutableArrayRef<Value *> Indices) {
  const Box &Bounds = In.Owners;
  auto ExtentOf = [&](int D) -> uint64_t {
    return Bounds.Upper[D] - Bounds.Lower[D];
  };
  SmallVector<int, MaxRank> Moving;
  for (int D = 0; D < MaxRank; ++D) {
    Indices[D] = Builder.getInt64(Bounds.Lower[D]);
    if (ExtentOf(D) > 1)
      Moving.push_back(D);
  }
  const std::int64_t *Strides = In.Start.Strides;
  sort(Moving, [&](int A, int B) { return Strides[A] > Strides[B]; });
  const std::int64_t Unit = Strides[Moving.back()];
  Value *Place = Builder.CreateExactSDiv(
      Builder.CreatePtrDiff(Builder.getInt8Ty(), Address,
                            addressAt(Builder, In.Start, Indices)),
      Builder.getInt64(Unit));
  Value *IsInside = Builder.CreateICmpULT(
      Place, Builder.getInt64(Strides[Moving.front()] / Unit *
                              ExtentOf(Moving.front())));
  if (Moving.size() > 1)
    Place = Builder.CreateTrunc(Place, Builder.getInt32Ty());
  for (const int D : Moving) {
    Value *Stride = ConstantInt::get(Place->getType(), Strides[D] / Unit);
    Value *Steps = Builder.CreateZExt(Builder.CreateUDiv(Place, Stride),
                                      Builder.getInt64Ty());
    Place = Builder.CreateURem(Place, Stride);
    Indices[D] = Builder.CreateAdd(Steps, Indices[D]);
    IsInside = Builder.CreateAnd(
        IsInside, Builder.CreateICmpULT(Steps, Builder.getInt64(ExtentOf(D))));
  }
  return In.IsWhole ? Builder.getTrue() : IsInside;
}

Value *Cells::recompute(Instruction &Reader, Value *Address, const Route &Way) {
  IRBuilder<> Builder(&Reader);
  const Area &In = Wanted.Areas[Way.TheArea];
  Value *Kept = createLocal(Builder, AllCells);
  Value *Copy = cellOf(Builder, Kept, Way.TheArea, Way.Offset);
  std::array<Value *, FirstIndexParameter + MaxRank> Operands{
      Reader.getFunction()->getArg(0),
      ConstantPointerNull::get(Builder.getPtrTy())};
  Value *HasOwner = findOwner(
      Builder, In,
      Builder.CreatePtrAdd(Address,
                           Builder.getInt64(-std::int64_t{Way.Offset})),
      MutableArrayRef<Value *>(Operands).drop_front(FirstIndexParameter));

  Instruction *IfOwned = nullptr;
  Instruction *IfNot = nullptr;
  SplitBlockAndInsertIfThenElse(HasOwner, Reader.getIterator(), &IfOwned,
                                &IfNot);
  Builder.SetInsertPoint(IfOwned);
  Builder.CreateStore(Builder.CreateCall(recomputer(Way.Stages), Operands),
                      Kept);
  Builder.SetInsertPoint(IfNot);
  Builder.CreateMemCpy(Copy, Align(In.Granule), Address, Align(In.Granule),
                       Way.Bytes);
  return Copy;
}

/// A cell is aligned only to its granule.
static void forgetAlignment(Instruction &I, const Use &Address, Align Known) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    Call->removeParamAttr(Address.getOperandNo(), Attribute::Alignment);
  else
    setLoadStoreAlignment(&I, std::min(getLoadStoreAlignment(&I), Known));
}

void Cells::route(Function &F, const Stage &Given) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    // Another stage may see the same bytes as another type.
    if (Wanted.Stages.size() > 1)
      for (const unsigned Kind :
           {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct})
        I->setMetadata(Kind, nullptr);
    SmallVector<unsigned, 2> InMemory;
    for (auto [Address, Number] : taggedAccesses(*I)) {
      const Route Way =
          Number < Given.Routes.size() ? Given.Routes[Number] : Route();
      if (Way.TheKind == Route::Unknown)
        continue;
      IRBuilder<> Builder(I);
      const Area &In = Wanted.Areas[Way.TheArea];
      if (In.TheKind == Area::Bins) {
        Address->set(binFor(Builder, Wanted, Way.TheArea, *Address));
      } else if (Way.TheKind == Route::AsWritten) {
        InMemory.push_back(Way.TheArea);
      } else {
        Address->set(Way.TheKind == Route::Own
                         ? cellOf(Builder, F.getArg(CellsParameter),
                                  Way.TheArea, Way.Offset)
                         : recompute(*I, *Address, Way));
        forgetAlignment(*I, *Address, Align(In.Granule));
      }
      if (In.IsWriteOnly && Way.TheKind == Route::Own) {
        Value *Written =
            writtenOf(Builder, F.getArg(CellsParameter), Way.TheArea);
        Builder.CreateStore(
            Builder.CreateOr(Builder.CreateLoad(Builder.getInt32Ty(), Written),
                             maskTrailingOnes<uint32_t>(Way.Bytes / In.Granule)
                                 << Way.Offset / In.Granule),
            Written);
      }
    }
    // A copy's other operand may be anywhere.
    if (InMemory.size() == (isa<MemTransferInst>(I) ? 2 : 1))
      describe(*I, InMemory);
  }
}
