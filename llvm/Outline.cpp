#include "Outline.h"

#include "DeviceCalls.h"
#include "Lines.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace kokkos_clang;

/// Drops what says how to compile, and keeps what says how it behaves.
static AttributeList portable(LLVMContext &Context, AttributeList Attributes) {
  AttrBuilder Kept(Context);
  for (auto Kind :
       {Attribute::NoReturn, Attribute::MustProgress, Attribute::Memory,
        Attribute::WillReturn, Attribute::Speculatable, Attribute::Convergent})
    if (Attributes.hasFnAttr(Kind))
      Kept.addAttribute(Attributes.getFnAttr(Kind));
  // Only a call to the C++ runtime can throw, and no device makes one.
  Kept.addAttribute(Attribute::NoUnwind);
  return Attributes.removeFnAttributes(Context).addFnAttributes(Context, Kept);
}

static bool isFinal(const GlobalObject &Object) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Object))
    return Variable->isConstant() && Variable->hasDefinitiveInitializer();
  return !Object.isDeclaration() && !Object.isInterposable() &&
         deviceCallOf(Object) == DeviceCall::None &&
         none_of(cast<Function>(Object), [](const BasicBlock &Block) {
           return Block.hasAddressTaken();
         });
}

Value *Outliner::materialize(Value *Original) {
  auto *Global = dyn_cast<GlobalValue>(Original);
  if (!Global)
    return nullptr;
  if (auto *Alias = dyn_cast<GlobalAlias>(Global);
      Alias && !Alias->isInterposable())
    if (auto *Target = dyn_cast<Function>(Alias->getAliasee())) {
      if (!Copies.count(Target)) {
        Value *Copy = materialize(Target);
        Copies[Target] = Copy;
      }
      return Copies[Target];
    }

  GlobalObject *Copy = nullptr;
  if (auto *Type = dyn_cast<FunctionType>(Global->getValueType())) {
    auto *F = Function::Create(Type, GlobalValue::ExternalLinkage,
                               Global->getName(), Into);
    if (auto *Source = dyn_cast<Function>(Global);
        Source && !F->isIntrinsic()) {
      F->setAttributes(portable(F->getContext(), Source->getAttributes()));
      F->setCallingConv(Source->getCallingConv());
    }
    Copy = F;
  } else {
    Copy = new GlobalVariable(
        Into, Global->getValueType(), false,
        Global->hasExternalWeakLinkage() ? GlobalValue::ExternalWeakLinkage
                                         : GlobalValue::ExternalLinkage,
        nullptr, Global->getName(), nullptr, Global->getThreadLocalMode());
    cast<GlobalVariable>(Copy)->setAlignment(
        Global->getPointerAlignment(Global->getDataLayout()));
  }
  if (isa<Function, GlobalVariable>(Global) &&
      isFinal(*cast<GlobalObject>(Global)))
    Unfinished.emplace_back(cast<GlobalObject>(Global), Copy);
  return Copy;
}

Value *Outliner::map(const Value &Original) {
  return MapValue(&Original, Copies, RF_NoModuleLevelChanges, nullptr, this);
}

static bool hasHandler(const InvokeInst &Invoke) {
  // A noexcept function catches everything too, but only to end the program.
  return Invoke.getLandingPadInst()->getNumClauses() > 0 &&
         !isa<UnreachableInst>(Invoke.getUnwindDest()->getTerminator());
}

bool kokkos_clang::mayCatch(const Function &Copy) {
  return any_of(instructions(Copy), [](const Instruction &I) {
    return isa<CallBase>(I) &&
           cast<CallBase>(I).getIntrinsicID() == Intrinsic::sideeffect;
  });
}

void Outliner::copyBody(const Function &From, Function &To) {
  if (From.getName() == "kokkosClangOnDevice") {
    IRBuilder<> Builder(BasicBlock::Create(To.getContext(), "", &To));
    Builder.CreateRet(Builder.getTrue());
    return;
  }
  for (auto [Old, New] : zip(From.args(), To.args()))
    Copies[&Old] = &New;
  for (const BasicBlock &Block : From)
    Copies[&Block] = CloneBasicBlock(&Block, Copies, "", &To);
  if (From.getSubprogram())
    keepOnlyLines(To);

  ValueMapper Mapper(Copies, RF_NoModuleLevelChanges, nullptr, this);
  for (Instruction &I : instructions(To)) {
    Mapper.remapInstruction(I);
    if (auto *Call = dyn_cast<CallBase>(&I))
      Call->setAttributes(portable(To.getContext(), Call->getAttributes()));
  }
  for (BasicBlock &Block : To)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator())) {
      // A mark that costs nothing, and that no pass removes.
      if (hasHandler(*Invoke))
        IRBuilder<>(Invoke).CreateIntrinsic(Intrinsic::sideeffect, {});
      changeToCall(Invoke);
    }
  EliminateUnreachableBlocks(To);
}

Function *Outliner::copy(Function &Original) {
  auto *Result = cast<Function>(map(Original));
  while (!Unfinished.empty()) {
    auto [From, To] = Unfinished.pop_back_val();
    if (auto *Variable = dyn_cast<GlobalVariable>(To)) {
      Variable->setInitializer(
          cast<Constant>(map(*cast<GlobalVariable>(From)->getInitializer())));
      Variable->setConstant(true);
    } else {
      copyBody(*cast<Function>(From), *cast<Function>(To));
    }
    To->setLinkage(GlobalValue::InternalLinkage);
  }
  return Result;
}
