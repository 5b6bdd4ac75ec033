// With one thread, stock Kokkos has one accumulator, and a program can lean on
// that: `out(count++) = i`, or a maximum taken under the default sum. Such a
// kernel must not be split. One may be if each member of its value is only ever
// combined with other data, by the very operation that join uses.

#include "Folds.h"

#include "Optimizer.h"
#include "common/Grid.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/VNCoercion.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace kokkos_clang;

namespace {

enum class Fold : std::uint8_t { Other, Sum, Product, Min, Max, And, Or, Xor };

/// By the offset of the member.
template <class T> using ByMember = std::map<std::int64_t, T>;

/// A copy of a kernel function that loads its value once and stores it once.
class InRegisters {
public:
  InRegisters(Function &Original, std::uint64_t Bytes, Optimizer &Passes) {
    ValueToValueMapTy Copies;
    F = CloneFunction(&Original, Copies);
    Argument *Given = F->getArg(1);
    IRBuilder<> Builder(&F->getEntryBlock().front());
    AllocaInst *Local =
        Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), Bytes));
    Local->setAlignment(Align(64));
    Given->replaceAllUsesWith(Local);
    Builder.CreateMemCpy(Local, {}, Given, {}, Bytes);
    for (BasicBlock &Block : *F)
      if (isa<ReturnInst>(Block.getTerminator()))
        IRBuilder<>(Block.getTerminator())
            .CreateMemCpy(Given, {}, Local, {}, Bytes);
    Passes.tidy(*F);
  }
  InRegisters(const InRegisters &) = delete;
  ~InRegisters() { F->eraseFromParent(); }

  /// Gives nothing if the value is used other than by loads and stores.
  std::optional<ByMember<std::pair<LoadInst *, StoreInst *>>> members() const {
    ByMember<std::pair<LoadInst *, StoreInst *>> Members;
    for (Instruction &I : instructions(F))
      for (Value *Operand : I.operands()) {
        std::int64_t Offset = 0;
        if (!Operand->getType()->isPointerTy() || isa<GetElementPtrInst>(I) ||
            GetPointerBaseWithConstantOffset(
                Operand, Offset, F->getDataLayout()) != F->getArg(1))
          continue;
        auto &[Load, Store] = Members[Offset];
        if (isa<LoadInst>(I) && !Load)
          Load = cast<LoadInst>(&I);
        else if (isa<StoreInst>(I) && !Store)
          Store = cast<StoreInst>(&I);
        else
          return std::nullopt;
      }
    return Members;
  }

private:
  Function *F;
};

} // namespace

static Fold foldOfSelect(const SelectInst &Choice) {
  CmpPredicate Predicate;
  const Value *True = Choice.getTrueValue();
  const Value *False = Choice.getFalseValue();
  if (!match(Choice.getCondition(),
             m_Cmp(Predicate, m_Specific(True), m_Specific(False)))) {
    if (!match(Choice.getCondition(),
               m_Cmp(Predicate, m_Specific(False), m_Specific(True))))
      return Fold::Other;
    Predicate = CmpInst::getSwappedPredicate(Predicate);
  }
  const StringRef Name = CmpInst::getPredicateName(Predicate).drop_front();
  return Name.starts_with("l")   ? Fold::Min
         : Name.starts_with("g") ? Fold::Max
                                 : Fold::Other;
}

/// How \p U combines the accumulator with something else.
static Fold foldOf(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Choice = dyn_cast<SelectInst>(I))
    return foldOfSelect(*Choice);
  if (const auto *Call = dyn_cast<IntrinsicInst>(I)) {
    const StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID());
    if (Call->getIntrinsicID() == Intrinsic::fma)
      return U.getOperandNo() == 2 ? Fold::Sum : Fold::Other;
    return Name.contains("min")   ? Fold::Min
           : Name.contains("max") ? Fold::Max
                                  : Fold::Other;
  }
  switch (I->getOpcode()) {
  case Instruction::Sub:
  case Instruction::FSub:
    return U.getOperandNo() == 0 ? Fold::Sum : Fold::Other;
  case Instruction::Add:
  case Instruction::FAdd:
    return Fold::Sum;
  case Instruction::Mul:
  case Instruction::FMul:
    return Fold::Product;
  case Instruction::And:
    return Fold::And;
  case Instruction::Or:
    return Fold::Or;
  case Instruction::Xor:
    return Fold::Xor;
  default:
    return Fold::Other;
  }
}

bool kokkos_clang::isAddend(const Use &U) { return foldOf(U) == Fold::Sum; }

using Links = SmallSetVector<const Value *, 8>;

/// \p Load and what is computed from it, up to the users that \p IsEnd picks.
static Links chainFrom(const LoadInst &Load,
                       function_ref<bool(const User *)> IsEnd) {
  Links Chain;
  Chain.insert(&Load);
  for (unsigned Next = 0; Next < Chain.size(); ++Next)
    for (const User *U : Chain[Next]->users())
      if (!IsEnd(U) && !isa<CmpInst>(U))
        Chain.insert(U);
  return Chain;
}

/// Gives nothing for a link that only chooses among others.
static std::optional<Fold> foldOfLink(const Value *Link, const Links &Chain) {
  auto InChain = [&](const Use &U) { return Chain.contains(U.get()); };
  auto Operands =
      drop_begin(cast<User>(Link)->operands(), isa<SelectInst>(Link));
  if (isa<PHINode, SelectInst>(Link) && all_of(Operands, InChain))
    return std::nullopt;
  return count_if(Operands, InChain) == 1 ? foldOf(*find_if(Operands, InChain))
                                          : Fold::Other;
}

bool kokkos_clang::startsRecurrence(const LoadInst &Load) {
  const Links Chain = chainFrom(Load, IsaPred<StoreInst>);
  SmallSetVector<Fold, 2> Kinds;
  for (const Value *Link : drop_begin(Chain))
    if (const std::optional<Fold> Kind = foldOfLink(Link, Chain);
        Kind && !(Kind == Fold::Other && isa<PHINode, SelectInst>(Link)))
      Kinds.insert(*Kind);
  return Kinds.size() > 1 || Kinds.contains(Fold::Other);
}

/// The one operation by which the value of \p Load becomes that of \p Store.
static Fold foldBetween(LoadInst &Load, StoreInst &Store) {
  const Links Chain =
      chainFrom(Load, [&](const User *U) { return U == &Store; });
  auto IsExtreme = [](const User *U) {
    return isa<SelectInst>(U) &&
           foldOfSelect(*cast<SelectInst>(U)) != Fold::Other;
  };
  SmallSetVector<Fold, 2> Kinds;
  for (const Value *Link : Chain) {
    for (const User *U : Link->users())
      if (isa<CmpInst>(U) && !all_of(U->users(), IsExtreme))
        return Fold::Other;
    if (Link == &Load)
      continue;
    if (const std::optional<Fold> Kind = foldOfLink(Link, Chain))
      Kinds.insert(*Kind);
  }
  return Kinds.size() == 1 && Chain.contains(Store.getValueOperand())
             ? Kinds.front()
             : Fold::Other;
}

/// What \p Init leaves in the member at \p Offset, or null if that is not
/// plain.
static const Value *initialValue(Function &Init, std::int64_t Offset, Type *T) {
  using namespace VNCoercion;
  if (Init.size() != 1)
    return nullptr;
  const DataLayout &Layout = Init.getDataLayout();
  IRBuilder<> Builder(Init.back().getTerminator());
  auto *Member = cast<Instruction>(
      Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Init.getArg(1), Offset));
  const scope_exit Erase([&] { Member->eraseFromParent(); });
  for (Instruction &I : reverse(Init.back())) {
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      if (int At = analyzeLoadFromClobberingMemInst(T, Member, Fill, Layout);
          At >= 0)
        return getConstantMemInstValueForLoad(Fill, At, T, Layout);
    if (auto *Store = dyn_cast<StoreInst>(&I))
      if (int At = analyzeLoadFromClobberingStore(T, Member, Store, Layout);
          At >= 0) {
        auto *Stored = dyn_cast<Constant>(Store->getValueOperand());
        return Stored ? getConstantValueForLoad(Stored, At, T, Layout)
                      : nullptr;
      }
  }
  return nullptr;
}

/// Whether joining in another \p Start changes nothing.
static bool isNeutral(const Value *Start, Fold Kind) {
  if (!Start)
    return is_contained({Fold::Min, Fold::Max, Fold::And, Fold::Or}, Kind);
  if (Kind == Fold::Sum || Kind == Fold::Xor)
    return match(Start, m_CombineOr(m_Zero(), m_AnyZeroFP()));
  return Kind != Fold::Product || match(Start, m_CombineOr(m_One(), m_FPOne()));
}

bool kokkos_clang::isPureFold(const KernelIR &Kernel, Optimizer &Passes) {
  const std::uint64_t Bytes = Kernel.Traits.ValueBytes;
  if (!reducesInRegisters(Kernel.Traits))
    return false;
  // A scan's second pass is meant to use the running value.
  const InRegisters Work(
      *Kernel.function(Kernel.Traits.ThePattern == Pattern::Scan ? Gather
                                                                 : Body),
      Bytes, Passes);
  const InRegisters Merge(*Kernel.function(Join), Bytes, Passes);
  auto Worked = Work.members();
  auto Merged = Merge.members();
  if (!Worked || !Merged)
    return false;

  auto FoldOf = [](std::pair<LoadInst *, StoreInst *> Member) {
    auto [Load, Store] = Member;
    return Load && Store ? foldBetween(*Load, *Store) : Fold::Other;
  };
  return all_of(*Worked, [&](const auto &Entry) {
    const auto &[Offset, Member] = Entry;
    const Fold Kind = FoldOf(Member);
    if (Kind == Fold::Other || Kind != FoldOf((*Merged)[Offset]))
      return false;
    return isNeutral(
        initialValue(*Kernel.function(Init), Offset, Member.first->getType()),
        Kind);
  });
}
