#include "common/EntryNames.h"

#include "common/Kernel.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

StringRef kokkos_clang::titleOf(StringRef Label, StringRef Location) {
  return Label.empty() || Label == "lambda" ? Location : Label;
}

/// Mangled, so that no label can be a word of PTX or another symbol.
std::string kokkos_clang::entryNameFor(StringRef Label, StringRef Location) {
  constexpr size_t MaxLength = 200;
  std::string Name = titleOf(Label, Location).take_front(MaxLength).str();
  std::ranges::replace_if(Name, [](char C) { return !isAlnum(C); }, '_');
  if (Name.empty() || isDigit(Name.front()))
    Name.insert(0, "_");
  return "_Z" + utostr(Name.size()) + Name + "v";
}

std::string kokkos_clang::renameEntry(StringRef Ptx, StringRef Name) {
  SmallVector<StringRef> Between;
  Ptx.split(Between, EntryName);
  return join(Between, Name);
}
