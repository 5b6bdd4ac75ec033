#include "Fuse.h"

#include "Bins.h"
#include "Cells.h"
#include "Stages.h"
#include "llvm/Optimizer.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace kokkos_clang;
using std::uint32_t;
using std::uint64_t;

/// Deals the words between cells out to the iterations, each set of gaps
/// starting where the last left off.
static void carryGaps(IRBuilder<> &Builder, const Recipe &Wanted) {
  if (Wanted.Carried.empty())
    return;
  Type *Int = Builder.getInt32Ty();
  Value *Linear = linearIndex(Builder, Wanted);
  const uint32_t Iterations = Wanted.iterations();

  Module &M = *Builder.GetInsertBlock()->getModule();
  Function *F = Builder.GetInsertBlock()->getParent();
  auto *Carry = BasicBlock::Create(M.getContext(), "", F);
  auto *Done = BasicBlock::Create(M.getContext(), "", F);
  IRBuilder<> Carrier(Carry);
  Type *Pointer = Builder.getPtrTy();
  uint64_t Dealt = 0;
  for (const Gaps &Each : Wanted.Carried) {
    Constant *Words = ConstantDataArray::get(
        M.getContext(), ArrayRef(reinterpret_cast<const uint64_t *>(&Each),
                                 sizeof(Gaps) / sizeof(uint64_t)));
    Value *First = Carrier.CreateURem(
        Carrier.CreateAdd(Linear,
                          Carrier.getInt32(Iterations - Dealt % Iterations)),
        Carrier.getInt32(Iterations));
    Carrier.CreateCall(
        M.getOrInsertFunction("kokkosCarry", Builder.getVoidTy(), Pointer,
                              Pointer, Pointer, Int, Int),
        {new GlobalVariable(M, Words->getType(), true,
                            GlobalValue::PrivateLinkage, Words, "gaps"),
         loadPointer(Carrier, Each.To), loadPointer(Carrier, Each.From), First,
         Carrier.getInt32(Iterations)});
    Dealt += Each.allWords();
  }
  Carrier.CreateBr(Done);
  Builder.CreateCondBr(
      Builder.CreateICmpULT(
          Linear, Builder.getInt32(std::min<uint64_t>(Dealt, Iterations))),
      Carry, Done);
  Builder.SetInsertPoint(Done);
}

/// Makes the function that runs an iteration of all that \p Kept has, and then
/// of \p FirstPass, if there is one.
static Function *createIteration(Module &M, const Recipe &Wanted, Cells &Kept,
                                 Function *FirstPass) {
  Function *F = Function::Create(bodyType(M.getContext()),
                                 GlobalValue::ExternalLinkage, "", M);
  F->setDoesNotThrow();
  F->setConvergent();
  F->addParamAttr(0, Attribute::NoAlias);
  F->addParamAttr(1, Attribute::NoAlias);
  F->addDereferenceableParamAttr(0, Wanted.Traits.ArgumentBytes);
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", F));
  Kept.store(Builder, Kept.run(Builder, ~0ULL));
  carryGaps(Builder, Wanted);
  if (FirstPass)
    Builder.CreateCall(FirstPass,
                       SmallVector<Value *>(make_pointer_range(F->args())));
  Builder.CreateRetVoid();
  return F;
}

/// Makes a function with a body's parameters that runs a stage with no cells.
static Function *withoutCells(Function &Stage) {
  LLVMContext &Context = Stage.getContext();
  Function *F = Function::Create(
      bodyType(Context), GlobalValue::ExternalLinkage, "", Stage.getParent());
  F->setDoesNotThrow();
  IRBuilder<> Builder(BasicBlock::Create(Context, "", F));
  SmallVector<Value *> Operands(make_pointer_range(F->args()));
  Operands.push_back(PoisonValue::get(Builder.getPtrTy()));
  Builder.CreateCall(&Stage, Operands);
  Builder.CreateRetVoid();
  return F;
}

static void describePointers(Function &F, const Recipe &Wanted) {
  LLVMContext &Context = F.getContext();
  for (Instruction &I : instructions(F)) {
    const std::optional<uint32_t> Offset = argumentOffset(I);
    if (!Offset || !I.getType()->isPointerTy() ||
        *Offset / 8 >= Wanted.Alignments.size())
      continue;
    I.setMetadata(DeviceAddressMark, MDNode::get(Context, {}));
    I.setMetadata(LLVMContext::MD_align,
                  MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                           Type::getInt64Ty(Context),
                                           Wanted.Alignments[*Offset / 8]))));
  }
}

static void inlineAll(Module &M, ArrayRef<Function *> Functions,
                      Optimizer &Passes) {
  for (Function *F : Functions) {
    F->setLinkage(GlobalValue::InternalLinkage);
    F->removeFnAttr(Attribute::NoInline);
    F->addFnAttr(Attribute::AlwaysInline);
  }
  Passes.inlineMarked(M);
}

void kokkos_clang::fuse(Module &Into, const Recipe &Wanted, Optimizer &Passes) {
  const bool Scans = Wanted.Traits.ThePattern == Pattern::Scan;
  Cells Kept(Into, Wanted);
  std::array<Function *, RoleCount> Roles{};
  SmallVector<Function *> Inner;
  for (const Stage &Each : Wanted.Stages) {
    Roles = addStage(Into, Each);
    for (Function *F : Roles)
      if (F)
        Kept.route(*F, Each);
    Inner.push_back(Roles[Body]);
    if (!Scans || &Each != &Wanted.Stages.back())
      Kept.addStage(*Roles[Body]);
  }
  // The stages before a scan run with its first pass. Both passes of an
  // iteration run in one thread, and read its cells from memory.
  if (Scans) {
    Inner.push_back(Roles[Gather]);
    Roles[Gather] = createIteration(Into, Wanted, Kept, Roles[Gather]);
    Roles[Body] = withoutCells(*Roles[Body]);
  } else {
    Roles[Body] = createIteration(Into, Wanted, Kept, nullptr);
  }
  inlineAll(Into, Inner, Passes);

  if (const SmallVector<Function *> Recomputers(Kept.recomputers());
      !Recomputers.empty()) {
    for (Function &F : Into)
      if (!F.isDeclaration())
        Passes.simplify(F);
    inlineAll(Into, Recomputers, Passes);
  }
  for (auto [F, Name] : zip(Roles, RoleNames))
    if (F) {
      F->setName(Name);
      Passes.tidy(*F);
      describePointers(*F, Wanted);
    }
  if (Wanted.Traits.HasBins)
    defineBinFunctions(Into, Wanted);
}
