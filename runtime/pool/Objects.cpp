// LLVM's own linker is in the JIT library, which takes longer to load than a
// short program takes to run. A version needs very little of one: it has code
// and constants, and calls a few functions of the C library.

#include "runtime/pool/Objects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Memory.h"
#include "llvm/TargetParser/Host.h"

#include <dlfcn.h>

using namespace llvm;
using namespace kokkos_clang;

using ObjectFile = object::ELF64LEFile;

namespace {

/// Jumps to a function that may be too far away to call.
struct Stub {
  /// jmp *2(%rip)
  std::uint8_t Jump[8] = {0xFF, 0x25, 2};
  void *Target = nullptr;
};

} // namespace

std::string pool::ObjectLoader::model() {
  SmallVector<StringRef> Features;
  const StringMap<bool> All = sys::getHostCPUFeatures();
  for (const auto &[Name, IsThere] : All)
    if (IsThere)
      Features.push_back(Name);
  sort(Features);
  return (sys::getHostCPUName() + " " + join(Features, ",")).str();
}

/// The cache has checked that \p Image is as the compiler wrote it.
void *pool::ObjectLoader::loadImage(StringRef Image, const std::string &) {
  const ObjectFile File = cantFail(ObjectFile::create(Image));
  const auto Sections = cantFail(File.sections());
  const auto &Table = *find_if(Sections, [](const auto &Each) {
    return Each.sh_type == ELF::SHT_SYMTAB;
  });
  const auto Symbols = cantFail(File.symbols(&Table));
  const StringRef Names = cantFail(File.getStringTableForSymtab(Table));

  // The file is its own layout, and a stub for each symbol follows it.
  const size_t StubsAt = alignTo(Image.size(), alignof(Stub));
  std::error_code Failed;
  sys::OwningMemoryBlock Block(sys::Memory::allocateMappedMemory(
      StubsAt + Symbols.size() * sizeof(Stub), nullptr,
      sys::Memory::MF_READ | sys::Memory::MF_WRITE, Failed));
  if (Failed)
    return nullptr;
  char *Start = static_cast<char *>(Block.base());
  copy(Image, Start);

  SmallVector<char *> Addresses;
  char *Entry = nullptr;
  for (const auto &Each : Symbols) {
    const StringRef Name = cantFail(Each.getName(Names));
    char *Address = nullptr;
    if (Each.isDefined() && Each.st_shndx < Sections.size()) {
      Address = Start + Sections[Each.st_shndx].sh_offset + Each.st_value;
    } else if (void *Found = Each.isUndefined()
                                 ? dlsym(RTLD_DEFAULT, Name.str().c_str())
                                 : nullptr) {
      Address = Start + StubsAt + Addresses.size() * sizeof(Stub);
      new (Address) Stub{.Target = Found};
    }
    Entry = Name == EntryName ? Address : Entry;
    Addresses.push_back(Address);
  }

  for (const auto &Section : Sections) {
    if (Section.sh_type != ELF::SHT_RELA)
      continue;
    for (const auto &Each : cantFail(File.relas(Section))) {
      char *Place = Start + Sections[Section.sh_info].sh_offset + Each.r_offset;
      const char *Target = Addresses[Each.getSymbol(false)];
      const std::uint32_t Type = Each.getType(false);
      if (Type == ELF::R_X86_64_GOTPCREL && Target >= Start + StubsAt)
        Target += offsetof(Stub, Target);
      else if (!Target ||
               (Type != ELF::R_X86_64_PC32 && Type != ELF::R_X86_64_PLT32))
        return nullptr;
      support::endian::write32le(Place, Target + Each.r_addend - Place);
    }
  }
  if (sys::Memory::protectMappedMemory(
          Block.getMemoryBlock(), sys::Memory::MF_READ | sys::Memory::MF_EXEC))
    return nullptr;
  new sys::OwningMemoryBlock(std::move(Block));
  return Entry;
}
