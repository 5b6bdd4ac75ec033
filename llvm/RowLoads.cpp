// When each thread walks its own row, as in a neighbour list, every load of a
// warp touches 32 cache lines. A vector load touches no more, but must be
// aligned, which a row need not be. So each turn of the loop loads the next
// aligned vector, and picks its elements from that and the one before:
//
//   memory   | . . a b | c d e f | g h . . |
//   turn 1     before    next                 a b c d
//   turn 2               before    next       e f g h
//
// Every vector holds an element that the loop reads, so none is out of bounds.

#include "RowLoads.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

static constexpr unsigned VectorBytes = 16;
static constexpr unsigned ElementBytes = 4;
static constexpr unsigned Elements = VectorBytes / ElementBytes;

namespace {

/// The loads of one turn, by address.
struct Row {
  Loop *Turns;
  const SCEV *Start;
  std::array<LoadInst *, Elements> Loads{};
};

} // namespace

static bool isInGlobalMemory(const LoadInst &Load) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Load.getPointerOperand(), Objects, nullptr, 0);
  return all_of(Objects, [](const Value *Each) {
    return Each->getType()->getPointerAddressSpace() ==
           NVPTXAS::ADDRESS_SPACE_GLOBAL;
  });
}

/// Rows whose starts are looked up lie end to end, as in a sparse matrix. They
/// are mostly too short to repay the first vector.
static bool isPacked(const SCEV *Start, const UniformityInfo &Uniformity) {
  return SCEVExprContains(Start, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    const auto *Load = Leaf ? dyn_cast<LoadInst>(Leaf->getValue()) : nullptr;
    return Load && isInGlobalMemory(*Load) &&
           Uniformity.isDivergent(Load->getPointerOperand());
  });
}

/// The loads that every turn of \p L makes \p Step bytes further along its
/// thread's own row, by where they start.
static MapVector<const SCEV *, LoadInst *>
findWalks(Loop &L, unsigned Step, FunctionAnalysisManager &Analyses) {
  if (!L.isInnermost() || !L.isLoopSimplifyForm() ||
      L.getExitingBlock() != L.getLoopLatch())
    return {};
  Function &F = *L.getHeader()->getParent();
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  const auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  const auto &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
  const bool Writes = any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block,
                  [](const Instruction &I) { return I.mayHaveSideEffects(); });
  });
  MapVector<const SCEV *, LoadInst *> ByStart;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->isSimple() || Load->getAlign() < ElementBytes ||
          Load->getType()->getPrimitiveSizeInBits() !=
              TypeSize::getFixed(std::uint64_t{8} * ElementBytes) ||
          (Writes && !Load->hasMetadata(LLVMContext::MD_invariant_load)) ||
          !Dominators.dominates(Block, L.getLoopLatch()) ||
          !isInGlobalMemory(*Load))
        continue;
      const auto *Walk = dyn_cast<SCEVAddRecExpr>(
          Evolution.getSCEV(Load->getPointerOperand()));
      if (Walk && Walk->getLoop() == &L &&
          Walk->getStepRecurrence(Evolution) ==
              Evolution.getConstant(APInt(64, Step)) &&
          SCEVExpander(Evolution, "")
              .isSafeToExpandAt(Walk->getStart(),
                                L.getLoopPreheader()->getTerminator()) &&
          Uniformity.isDivergent(Load->getPointerOperand()) &&
          !isPacked(Walk->getStart(), Uniformity))
        ByStart.insert({Walk->getStart(), Load});
    }
  return ByStart;
}

static Value *expandBefore(const Loop &L, const SCEV *Start,
                           ScalarEvolution &Evolution) {
  return SCEVExpander(Evolution, "row")
      .expandCodeFor(Start, nullptr, L.getLoopPreheader()->getTerminator());
}

/// A pointer that moves by \p Step bytes with each turn.
static Value *createWalk(const Loop &L, Value *Start, unsigned Step) {
  IRBuilder<> Builder(L.getHeader(), L.getHeader()->begin());
  PHINode *Address = Builder.CreatePHI(Start->getType(), 2);
  Builder.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Address->addIncoming(Start, L.getLoopPreheader());
  Address->addIncoming(Builder.CreatePtrAdd(Address, Builder.getInt64(Step)),
                       L.getLoopLatch());
  return Address;
}

void kokkos_clang::walkRowsByPointer(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  SmallVector<std::tuple<Loop *, const SCEV *, LoadInst *>> Walks;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (const auto &[Start, Load] : findWalks(*L, ElementBytes, Analyses))
      Walks.emplace_back(L, Start, Load);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  for (const auto &[L, Start, Load] : Walks)
    Load->setOperand(
        0, createWalk(*L, expandBefore(*L, Start, Evolution), ElementBytes));
}

static void findRows(Loop &L, FunctionAnalysisManager &Analyses,
                     SmallVectorImpl<Row> &Into) {
  auto &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  const auto ByStart = findWalks(L, VectorBytes, Analyses);
  SmallPtrSet<const LoadInst *, 8> Taken{nullptr};
  for (const SCEV *Start : ByStart.keys()) {
    Row Found{&L, Start};
    for (auto [Place, Load] : enumerate(Found.Loads))
      Load = ByStart.lookup(Evolution.getAddExpr(
          Start, Evolution.getConstant(APInt(64, Place * ElementBytes))));
    if (any_of(Found.Loads,
               [&](const LoadInst *Each) { return Taken.contains(Each); }))
      continue;
    Taken.insert_range(Found.Loads);
    Into.push_back(Found);
  }
}

static void widen(const Row &Found, Value *Start) {
  BasicBlock *Preheader = Found.Turns->getLoopPreheader();
  BasicBlock *Header = Found.Turns->getHeader();
  IRBuilder<> Builder(Preheader->getTerminator());
  auto *Vector = FixedVectorType::get(Builder.getInt32Ty(), Elements);
  auto LoadAt = [&](Value *Address) {
    LoadInst *Load =
        Builder.CreateAlignedLoad(Vector, Address, Align(VectorBytes));
    Load->copyMetadata(*Found.Loads.front(), LLVMContext::MD_invariant_load);
    return Load;
  };
  auto PlaceOf = [&](Value *Address) {
    return Builder.CreateAnd(
        Builder.CreatePtrToInt(Address, Builder.getInt64Ty()), VectorBytes - 1);
  };
  auto VectorAround = [&](Value *Address) {
    return Builder.CreatePtrAdd(Address, Builder.CreateNeg(PlaceOf(Address)));
  };
  Value *Last =
      Builder.CreatePtrAdd(Start, Builder.getInt64(VectorBytes - ElementBytes));
  Value *FirstBefore = LoadAt(VectorAround(Start));
  Value *FirstAddress = VectorAround(Last);
  SmallVector<std::pair<unsigned, Value *>, 2> Shifts;
  for (unsigned By = Elements / 2; By > 0; By /= 2)
    Shifts.emplace_back(By,
                        Builder.CreateIsNotNull(Builder.CreateAnd(
                            PlaceOf(Last), std::uint64_t{By} * ElementBytes)));

  Builder.SetInsertPoint(Header, Header->getFirstNonPHIIt());
  PHINode *Before = Builder.CreatePHI(Vector, 2);
  Value *Next = LoadAt(createWalk(*Found.Turns, FirstAddress, VectorBytes));
  Before->addIncoming(FirstBefore, Preheader);
  Before->addIncoming(Next, Found.Turns->getLoopLatch());

  SmallVector<Value *, 2 * Elements> Window;
  for (unsigned Place = 1; Place < 2 * Elements; ++Place)
    Window.push_back(Builder.CreateExtractElement(
        Place < Elements ? Before : Next, Place % Elements));
  for (const auto [By, IsShifted] : Shifts) {
    for (unsigned Place = 0; Place + By < Window.size(); ++Place)
      Window[Place] =
          Builder.CreateSelect(IsShifted, Window[Place + By], Window[Place]);
    Window.pop_back_n(By);
  }
  for (auto [Load, Picked] : zip_equal(Found.Loads, Window))
    Load->replaceAllUsesWith(Builder.CreateBitCast(Picked, Load->getType()));
}

void kokkos_clang::widenRowLoads(Function &F,
                                 FunctionAnalysisManager &Analyses) {
  SmallVector<Row> Rows;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    findRows(*L, Analyses, Rows);
  for (const Row &Each : Rows)
    widen(Each, expandBefore(*Each.Turns, Each.Start,
                             Analyses.getResult<ScalarEvolutionAnalysis>(F)));
}
