// A closure can be kilobytes long, and can refer to the stack and to globals,
// which a GPU cannot read. But a kernel uses little of all that. For
//
//   [&, a](int i) { a(i) = scale * step; }      // `step` is a global
//
// it reads a's data pointer from the closure, `scale` through a reference in
// the closure, and `step`. Each becomes a piece: bytes that every launch copies
// into the packed arguments. The kernel so sees them as they were at its
// launch, and they are invariant while it runs.
//
// An object that the kernel writes cannot be copied. Its address stays a plain
// pointer, for the runtime to resolve like any other.

#include "LiftArguments.h"

#include "Optimizer.h"
#include "common/Grid.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PtrUseVisitor.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

#include <set>

using namespace llvm;
using namespace kokkos_clang;

/// The largest referenced object that each launch copies.
static constexpr std::uint64_t MaxCopiedBytes = 16 << 10;

namespace {

/// A use of a pointer at a known distance from the start of an object.
struct FixedUse {
  Use *Where;
  std::int64_t Offset;
};

/// How a kernel uses one object.
struct ObjectUses {
  SmallVector<FixedUse> Loads;
  /// Everything else, such as indexing by a variable or choosing an address.
  SmallVector<FixedUse> Others;
};

/// What the kernel may do through the pointers derived from one use.
struct Reach : PtrUseVisitor<Reach> {
  using PtrUseVisitor::PtrUseVisitor;

  Reach(const DataLayout &Layout, Use &Start) : PtrUseVisitor(Layout) {
    IsOffsetKnown = false;
    VisitedUses.insert(&Start);
    U = &Start;
    visit(cast<Instruction>(Start.getUser()));
    while (!Worklist.empty()) {
      U = Worklist.pop_back_val().UseAndIsOffsetKnown.getPointer();
      visit(cast<Instruction>(U->getUser()));
    }
  }

  void visitInstruction(Instruction &) { Writes = true; }
  void visitLoadInst(LoadInst &Load) {
    Writes |= !Load.isSimple();
    Longest =
        std::max<std::uint64_t>(Longest, DL.getTypeStoreSize(Load.getType()));
  }
  void visitStoreInst(StoreInst &) {
    (U->getOperandNo() == 0 ? Escapes : Writes) = true;
  }
  void visitMemTransferInst(MemTransferInst &Copy) {
    Writes |= U != &Copy.getRawSourceUse();
    if (const auto *Length = dyn_cast<ConstantInt>(Copy.getLength()))
      Longest = std::max(Longest, Length->getZExtValue());
    else
      Indexes = true;
  }
  void visitMemIntrinsic(MemIntrinsic &) { Writes = true; }
  void visitCallBase(CallBase &) { Escapes = true; }
  void visitPtrToIntInst(PtrToIntInst &) { Escapes = true; }
  void visitICmpInst(ICmpInst &) { Escapes = true; }
  void visitSelectInst(SelectInst &Choice) { enqueueUsers(Choice); }
  void visitPHINode(PHINode &Choice) {
    // Reached again, it is a pointer that walks.
    Indexes |= !Choices.insert(&Choice).second;
    enqueueUsers(Choice);
  }
  void visitGetElementPtrInst(GetElementPtrInst &Step) {
    if (APInt Distance(64, 0); Step.accumulateConstantOffset(DL, Distance))
      Farthest = std::max(Farthest, Distance.getSExtValue());
    else
      Indexes = true;
    enqueueUsers(Step);
  }

  bool Writes = false;
  bool Escapes = false;
  bool Indexes = false;
  /// Unless it indexes, the largest offset and length that it reads.
  std::int64_t Farthest = 0;
  std::uint64_t Longest = 0;
  SmallPtrSet<const PHINode *, 4> Choices;
};

/// A host object that arguments may be copied from.
struct HostObject {
  Source From;
  ObjectLayout Layout;
  /// Put before the names of its fields.
  std::string Name;
};

class Lifter {
public:
  explicit Lifter(KernelIR &Kernel) : Kernel(Kernel) {}

  Refusal liftClosure();
  void liftGlobals();
  /// Lifts from the objects found so far. Returns whether there were any.
  bool liftReferenced();

private:
  using Span = std::pair<std::uint64_t, std::uint64_t>;

  std::uint32_t addPiece(std::uint32_t TheSource, Span Bytes, Align Alignment);
  Value *loadArgument(Function &F, Type *T, std::uint32_t Offset);
  void liftLoad(FixedUse Load, std::uint32_t TheSource,
                const HostObject &Object);
  void liftWhole(FixedUse Other, std::uint32_t TheSource,
                 const HostObject &Object);
  void liftObject(std::uint32_t Slot, const HostObject &Object);

  KernelIR &Kernel;
  std::map<std::tuple<std::uint32_t, Span>, std::uint32_t> Slots;
  /// By the offset of the argument that holds its address.
  std::map<std::uint32_t, HostObject> Referenced;
};

} // namespace

static void collectUses(Value &Pointer, std::int64_t Offset,
                        const DataLayout &Layout, ObjectUses &Uses) {
  for (Use &U : Pointer.uses()) {
    auto *Step = dyn_cast<GetElementPtrInst>(U.getUser());
    auto *Load = dyn_cast<LoadInst>(U.getUser());
    APInt Distance(64, 0);
    if (Step && Step->accumulateConstantOffset(Layout, Distance))
      collectUses(*Step, Offset + Distance.getSExtValue(), Layout, Uses);
    else if (Load && Load->isSimple() && Offset >= 0)
      Uses.Loads.push_back({&U, Offset});
    else
      Uses.Others.push_back({&U, Offset});
  }
}

/// Whether all that is reached through \p Other lies in \p Object. LLVM folds
/// the offsets of members into an index, so which member is not known. Nor is a
/// class's size a bound, since the object may be of a derived class.
static bool staysInside(FixedUse Other, const Reach &Derived,
                        const ObjectLayout &Object) {
  const auto Start = static_cast<std::uint64_t>(Other.Offset);
  if (!Derived.Indexes)
    return Start < Object.Bytes &&
           Start + Derived.Farthest + Derived.Longest <= Object.Bytes;
  return any_of(Object.Fields, [&](const Field &Part) {
    return Part.TheKind == Field::Array && Start - Part.Offset < Part.Bytes;
  });
}

std::uint32_t Lifter::addPiece(std::uint32_t TheSource, Span Bytes,
                               Align Alignment) {
  auto [Slot, IsNew] = Slots.try_emplace({TheSource, Bytes});
  if (IsNew) {
    auto [From, Size] = Bytes;
    Slot->second =
        alignTo(Kernel.Traits.ArgumentBytes, Alignment.value(), From);
    Kernel.Traits.ArgumentBytes = Slot->second + Size;
    Kernel.Pieces.push_back({TheSource, static_cast<std::uint32_t>(From),
                             Slot->second, static_cast<std::uint32_t>(Size)});
  }
  return Slot->second;
}

static Value *addressOfArgument(Function &F, std::int64_t Offset) {
  IRBuilder<> Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), F.getArg(0), Offset);
}

Value *Lifter::loadArgument(Function &F, Type *T, std::uint32_t Offset) {
  auto *Address = cast<Instruction>(addressOfArgument(F, Offset));
  IRBuilder<> Builder(Address->getNextNode());
  LoadInst *Load = Builder.CreateAlignedLoad(
      T, Address, commonAlignment(Align(alignof(Grid)), Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(F.getContext(), {}));
  return Load;
}

void Lifter::liftLoad(FixedUse Fixed, std::uint32_t TheSource,
                      const HostObject &Object) {
  auto *Load = cast<LoadInst>(Fixed.Where->getUser());
  const DataLayout &Layout = Load->getDataLayout();
  Type *T = Load->getType();
  const std::uint64_t Bytes = Layout.getTypeStoreSize(T);
  const std::uint32_t Slot =
      addPiece(TheSource, {Fixed.Offset, Bytes}, Layout.getABITypeAlign(T));

  const auto Part = find_if(Object.Layout.Fields, [&](const Field &Each) {
    return Each.TheKind != Field::Array && Each.Bytes == Bytes &&
           Each.Offset == static_cast<std::uint64_t>(Fixed.Offset);
  });
  const bool IsKnownPointer = Part != Object.Layout.Fields.end();
  if (IsKnownPointer || T->isPointerTy()) {
    Field Pointer = IsKnownPointer ? *Part : Field();
    Pointer.Name = Object.Name.empty() || Pointer.Name.empty()
                       ? Object.Name + Pointer.Name
                       : Object.Name + "." + Pointer.Name;
    const Source From{TheSource, static_cast<std::uint32_t>(Fixed.Offset)};
    if (Kernel.Pointers.emplace(Slot, Pointer).second &&
        Pointer.TheKind == Field::Reference)
      Referenced[Slot] = {From, Kernel.Info.Objects[Pointer.Referent],
                          Pointer.Name};
  }

  // A small struct is copied as an integer, which would hide its pointer.
  Type *AsLoaded = IsKnownPointer && T->isIntegerTy()
                       ? PointerType::getUnqual(T->getContext())
                       : T;
  Load->replaceAllUsesWith(IRBuilder<>(Load).CreateBitOrPointerCast(
      loadArgument(*Load->getFunction(), AsLoaded, Slot), T));
  Load->eraseFromParent();
}

void Lifter::liftWhole(FixedUse Other, std::uint32_t TheSource,
                       const HostObject &Object) {
  const std::uint32_t Slot =
      addPiece(TheSource, {0, Object.Layout.Bytes}, Align(alignof(Grid)));
  Function &F = *cast<Instruction>(Other.Where->getUser())->getFunction();
  Other.Where->set(addressOfArgument(F, Slot + Other.Offset));
}

Refusal Lifter::liftClosure() {
  const HostObject Closure{{}, Kernel.Info.Objects.front(), ""};
  const DataLayout &Layout = Kernel.Code->getDataLayout();
  for (Function *F : Kernel.functions()) {
    ObjectUses Uses;
    collectUses(*F->getArg(0), 0, Layout, Uses);
    for (const FixedUse Other : Uses.Others) {
      if (Reach(Layout, *Other.Where).Writes)
        return {Reason::WritesCapture};
      liftWhole(Other, Source::Closure, Closure);
    }
    for (const FixedUse Load : Uses.Loads)
      liftLoad(Load, Source::Closure, Closure);
    F->setAttributes(
        F->getAttributes().removeParamAttributes(F->getContext(), 0));
    F->addParamAttr(0, Attribute::NoAlias);
  }
  return {};
}

bool kokkos_clang::needsHostAddress(const GlobalObject &Object) {
  SmallSetVector<const Value *, 8> Reached;
  Reached.insert(&Object);
  for (unsigned Next = 0; Next < Reached.size(); ++Next) {
    const auto *Global = dyn_cast<GlobalValue>(Reached[Next]);
    if (Global && (isa<Function>(Global) || Global->isDeclaration()))
      return true;
    Reached.insert_range(cast<User>(Reached[Next])->operand_values());
  }
  return false;
}

static bool takesAddress(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return isa<Instruction>(U.getUser()) && !(Call && Call->isCallee(&U));
}

void Lifter::liftGlobals() {
  const DataLayout &Layout = Kernel.Code->getDataLayout();
  for (GlobalObject &Global : Kernel.Code->global_objects()) {

    if (Global.isThreadLocal() || Global.hasExternalWeakLinkage() ||
        !needsHostAddress(Global))
      continue;
    convertUsersOfConstantsToInstructions(&Global);
    auto IsInKernel = [&](const Use &U) {
      return takesAddress(U) &&
             is_contained(Kernel.functions(),
                          cast<Instruction>(U.getUser())->getFunction());
    };
    if (none_of(Global.uses(), IsInKernel))
      continue;

    const Source From{Source::GlobalsTable,
                      static_cast<std::uint32_t>(Kernel.Globals.size() * 8)};
    Kernel.Globals.push_back(Global.getName().str());
    const std::uint32_t Slot =
        addPiece(From.Parent, {From.Offset, 8}, Align(8));
    for (Use &U : make_early_inc_range(Global.uses()))
      if (IsInKernel(U))
        U.set(loadArgument(*cast<Instruction>(U.getUser())->getFunction(),
                           Global.getType(), Slot));

    // A variable is an array of one: indexing cannot leave it.
    Type *T = Global.getValueType();
    Field Whole;
    Whole.TheKind = Field::Array;
    Whole.Bytes = T->isSized() ? Layout.getTypeAllocSize(T).getFixedValue() : 0;
    Kernel.Pointers[Slot].Name = demangle(Global.getName());
    Referenced[Slot] = {
        From, {Whole.Bytes, {Whole}}, Kernel.Pointers[Slot].Name};
  }
}

void Lifter::liftObject(std::uint32_t Slot, const HostObject &Object) {
  const DataLayout &Layout = Kernel.Code->getDataLayout();
  ObjectUses Uses;
  for (Function *F : Kernel.functions())
    for (Instruction &I : instructions(F))
      if (I.getType()->isPointerTy() && argumentOffset(I) == Slot)
        collectUses(I, 0, Layout, Uses);

  bool CanCopy = true;
  for (const FixedUse Other : Uses.Others) {
    const Reach Derived(Layout, *Other.Where);
    if (Derived.Escapes || !staysInside(Other, Derived, Object.Layout))
      return;
    CanCopy &= !Derived.Writes && Object.Layout.Bytes <= MaxCopiedBytes;
  }
  if (!CanCopy) {
    if (isUInt<32>(Object.Layout.Bytes))
      Kernel.ObjectBytes[Slot] = Object.Layout.Bytes;
    return;
  }

  const std::uint32_t TheSource =
      Source::FirstReferenced + Kernel.Sources.size();
  Kernel.Sources.push_back(Object.From);
  for (const FixedUse Other : Uses.Others)
    liftWhole(Other, TheSource, Object);
  for (const FixedUse Load : Uses.Loads)
    liftLoad(Load, TheSource, Object);
}

bool Lifter::liftReferenced() {
  const auto Objects = std::exchange(Referenced, {});
  for (const auto &[Slot, Object] : Objects)
    liftObject(Slot, Object);
  return !Objects.empty();
}

Refusal kokkos_clang::liftArguments(KernelIR &Kernel, Optimizer &Passes) {
  Lifter Lift(Kernel);
  if (Refusal Refused = Lift.liftClosure())
    return Refused;
  Lift.liftGlobals();
  bool HadReferences = false;
  do {
    for (Function *F : Kernel.functions())
      Passes.tidy(*F);
  } while (Lift.liftReferenced() && (HadReferences = true));

  // What was read through references may only now be known not to change.
  if (HadReferences)
    for (Function *F : Kernel.functions())
      Passes.simplify(*F);
  return {};
}
