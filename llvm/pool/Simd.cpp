#include "Simd.h"

#include "llvm/Optimizer.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr StringLiteral LaneLoopMark = "kokkos.lanes";
static constexpr StringLiteral NoUnrolling = "llvm.loop.unroll.disable";

bool kokkos_clang::isCallOf(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName() == Name;
}

static void markParallel(Instruction &Latch, ArrayRef<Instruction *> Accesses,
                         ArrayRef<StringRef> Flags) {
  LLVMContext &Context = Latch.getContext();
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (Instruction *I : Accesses)
    I->setMetadata(
        LLVMContext::MD_access_group,
        uniteAccessGroups(I->getMetadata(LLVMContext::MD_access_group), Group));
  SmallVector<MDNode *> Notes{MDNode::get(
      Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group})};
  for (const StringRef Each : Flags)
    Notes.push_back(MDNode::get(Context, MDString::get(Context, Each)));
  Latch.setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, Latch.getMetadata(LLVMContext::MD_loop), {}, Notes));
}

/// Left to itself, LLVM would unroll so short a loop before it tried vectors.
void kokkos_clang::markLaneLoop(Instruction &Latch,
                                ArrayRef<Instruction *> Accesses) {
  markParallel(Latch, Accesses, {LaneLoopMark, NoUnrolling});
}

/// All iterations share the function's variables and scratch.
static bool isInProgramsMemory(const Instruction &I) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer)
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  const Function &F = *I.getFunction();
  return all_of(Objects, [&](const Value *Each) {
    if (const auto *Load = dyn_cast<LoadInst>(Each))
      return getUnderlyingObject(Load->getPointerOperand(), 0) == F.getArg(0);
    return Each == F.getArg(0) || isa<Constant>(Each);
  });
}

void kokkos_clang::markIndependentLoops(Function &F, Optimizer &Passes) {
  const LoopInfo &Loops = Passes.analyses().getResult<LoopAnalysis>(F);
  for (Instruction &Marker : make_early_inc_range(instructions(F))) {
    if (!isCallOf(Marker, "kokkosIndependent"))
      continue;
    const Loop *L = Loops.getLoopFor(Marker.getParent());
    Marker.eraseFromParent();
    if (!L || !L->getLoopLatch())
      continue;
    SmallVector<Instruction *> Accesses;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (isInProgramsMemory(I))
          Accesses.push_back(&I);
    markParallel(*L->getLoopLatch()->getTerminator(), Accesses, {});
  }
  Passes.forgetAnalyses();
}

void kokkos_clang::vectorize(Function &Entry, Optimizer &Passes) {
  Passes.optimize(*Entry.getParent());
  bool HasLaneLoops = false;
  for (Loop *L :
       Passes.analyses().getResult<LoopAnalysis>(Entry).getLoopsInPreorder())
    if (findOptionMDForLoop(L, LaneLoopMark)) {
      L->setLoopID(makePostTransformationMetadata(
          Entry.getContext(), L->getLoopID(), {NoUnrolling}, {}));
      HasLaneLoops = true;
    }
  Passes.forgetAnalyses();
  // What the lanes save can then stay in registers.
  if (HasLaneLoops)
    Passes.run("loop-unroll<O3;no-runtime;no-partial>,sroa,instcombine<no-"
               "verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse",
               Entry);
}
