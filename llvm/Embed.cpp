#include "Embed.h"

#include "DeviceCalls.h"
#include "HostHooks.h"
#include "LiftArguments.h"
#include "common/Kernel.h"
#include "pool/Entries.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {

class StructWriter {
public:
  explicit StructWriter(Module &Host) : Host(Host) {}

  void address(Constant *Global) { Fields.push_back(Global); }

  void null() {
    Fields.push_back(
        ConstantPointerNull::get(PointerType::getUnqual(Host.getContext())));
  }

  template <class T> void pointer(StringRef Name, ArrayRef<T> Elements) {
    static_assert(std::has_unique_object_representations_v<T>);
    const ArrayRef Bytes(
        reinterpret_cast<const std::uint8_t *>(Elements.data()),
        Elements.size() * sizeof(T));
    point(Name, ConstantDataArray::get(Host.getContext(), Bytes));
  }

  template <class Container> void table(StringRef Name, const Container &All) {
    pointer(Name, ArrayRef(All.data(), All.size()));
    count(All.size());
  }

  void globals(ArrayRef<std::string> Names) {
    SmallVector<Constant *> Addresses;
    for (const std::string &Name : Names)
      Addresses.push_back(Host.getNamedValue(Name));
    point("globals", ConstantArray::get(ArrayType::get(PointerType::getUnqual(
                                                           Host.getContext()),
                                                       Names.size()),
                                        Addresses));
    count(Names.size());
  }

  template <class Struct> GlobalVariable *finish(StringRef Name) {
    if (Fields.size() * sizeof(void *) != sizeof(Struct))
      reportFatalInternalError("kokkos-clang: Embed.cpp and Kernel.h disagree");
    return define(Name, ConstantStruct::getAnon(Fields), false);
  }

private:
  void count(size_t Size) {
    Fields.push_back(
        ConstantInt::get(Type::getInt64Ty(Host.getContext()), Size));
  }

  void point(StringRef Name, Constant *Array) {
    if (Array->getType()->getArrayNumElements() == 0)
      null();
    else
      Fields.push_back(define(Name, Array, true));
  }

  GlobalVariable *define(StringRef Name, Constant *Value, bool IsConstant) {
    auto *Global = new GlobalVariable(Host, Value->getType(), IsConstant,
                                      GlobalValue::PrivateLinkage, Value,
                                      "kokkos." + Name);
    Global->setAlignment(Align(8));
    return Global;
  }

  Module &Host;
  SmallVector<Constant *> Fields;
};

} // namespace

static GlobalVariable *embedLinkUnit(const Module &Code, Module &Host) {
  std::vector<std::string> Defined;
  std::vector<std::string> Declared;
  for (const GlobalObject &Object : Code.global_objects()) {
    const auto *F = dyn_cast<Function>(&Object);
    // An address must be one that the host's code needs too, or it might not
    // link.
    const GlobalValue *Original = Host.getNamedValue(Object.getName());
    if (!Original || Object.isThreadLocal() ||
        deviceCallOf(Object) != DeviceCall::None ||
        (F && (F->isIntrinsic() || F->getName() == "kokkosClangKernelMarker")))
      continue;
    if (F && !F->isDeclaration() && F->hasExternalLinkage())
      Defined.push_back(F->getName().str());
    else if (!Object.use_empty() &&
             (F && !F->isDeclaration() ? F->hasAddressTaken()
                                       : needsHostAddress(Object)))
      Declared.push_back(Object.getName().str());
  }
  std::string Bitcode;
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(Code, Stream);

  StructWriter Out(Host);
  Out.table("bitcode", Bitcode);
  std::string Names;
  for (const std::string &Name : concat<std::string>(Defined, Declared))
    Names += Name + '\0';
  Out.table("names", Names);
  Out.globals(Defined);
  Out.globals(Declared);
  return Out.finish<LinkUnit>("unit");
}

/// Makes a function that calls the runtime's \p Name with \p Unit, if there is
/// one.
static Function *tellRuntime(Module &Host, StringRef Name,
                             GlobalVariable &Unit) {
  IRBuilder<> Builder(Host.getContext());
  Function *Caller =
      Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "kokkos.exports", Host);
  Builder.SetInsertPoint(BasicBlock::Create(Host.getContext(), "", Caller));
  callHookBefore(*Builder.CreateRetVoid(), Name, &Unit);
  return Caller;
}

void kokkos_clang::embedExports(const Module &Exports, Module &Host) {
  GlobalVariable &Unit = *embedLinkUnit(Exports, Host);
  // Before any constructor of the program's, which may launch kernels.
  constexpr int Priority = 101;
  appendToGlobalCtors(Host, tellRuntime(Host, "kokkosClangAddExports", Unit),
                      Priority);
  appendToGlobalDtors(Host, tellRuntime(Host, "kokkosClangRemoveExports", Unit),
                      Priority);
}

GlobalVariable *kokkos_clang::embed(const KernelIR &Kernel,
                                    Function &Launcher) {
  Module &Host = *Launcher.getParent();
  StructWriter Out(Host);
  Out.null();
  Out.pointer("traits", ArrayRef(Kernel.Traits));
  if (Kernel.AwaitsLinking)
    Out.address(embedLinkUnit(*Kernel.Code, Host));
  else
    Out.null();
  if (Kernel.MayRunOnPool && wantsPoolEntries(Launcher))
    Out.address(declarePoolEntry(Kernel, Launcher));
  else
    Out.null();
  Out.table("name", Kernel.Info.Name);
  Out.table("location", Kernel.Info.location());
  Out.table("detail", Kernel.Detail);
  Out.globals(Kernel.Globals);
  Out.table("sources", Kernel.Sources);
  Out.table("pieces", Kernel.Pieces);
  Out.table("integers", Kernel.Integers);
  Out.table("roots", Kernel.Roots);
  Out.table("nodes", Kernel.Nodes);
  Out.table("accesses", Kernel.Accesses);
  Out.table("loops", Kernel.Loops);
  Out.table("ranges", Kernel.Ranges);
  Out.table("hazards", Kernel.Hazards);
  Out.table("scratch", Kernel.ScratchUses);
  Out.table("bitcode", Kernel.Bitcode);
  Out.table("ptx", Kernel.Ptx.empty() ? "" : Kernel.Ptx + '\0');
  Out.table("cubin", Kernel.MachineCode);
  return Out.finish<kokkos_clang::Kernel>("kernel");
}
