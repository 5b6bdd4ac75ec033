#include "Embed.h"

#include "common/Kernel.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {

class KernelWriter {
public:
  explicit KernelWriter(Module &Host) : Host(Host) {}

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

  GlobalVariable *finish() {
    if (Fields.size() * sizeof(void *) != sizeof(Kernel))
      reportFatalInternalError("kokkos-clang: Embed.cpp and Kernel.h disagree");
    return define("kernel", ConstantStruct::getAnon(Fields), false);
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

GlobalVariable *kokkos_clang::embed(const KernelIR &Kernel, Module &Host) {
  KernelWriter Out(Host);
  Out.null();
  Out.pointer("traits", ArrayRef(Kernel.Traits));
  Out.table("name", Kernel.Info.Name);
  Out.table("location", (sys::path::filename(Kernel.Info.File) + ":" +
                         Twine(Kernel.Info.Line))
                            .str());
  Out.table("detail", Kernel.Detail);
  Out.globals(Kernel.Globals);
  Out.table("sources", Kernel.Sources);
  Out.table("pieces", Kernel.Pieces);
  Out.table("roots", Kernel.Roots);
  Out.table("nodes", Kernel.Nodes);
  Out.table("accesses", Kernel.Accesses);
  Out.table("bitcode", Kernel.Bitcode);
  Out.table("ptx", Kernel.Ptx.empty() ? "" : Kernel.Ptx + '\0');
  Out.table("cubin", Kernel.MachineCode);
  return Out.finish();
}
