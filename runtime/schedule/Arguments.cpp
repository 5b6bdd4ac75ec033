#include "runtime/schedule/Arguments.h"

#include "llvm/ADT/STLExtras.h"

using namespace kokkos_clang;

bool Arguments::gather(const Kernel &Code, const void *Closure) {
  llvm::SmallVector<const char *, 16> Objects{
      static_cast<const char *>(Closure),
      reinterpret_cast<const char *>(Code.Globals.data())};
  for (const Source &Each : Code.Sources) {
    const char *Object = *reinterpret_cast<const char *const *>(
        Objects[Each.Parent] + Each.Offset);
    if (!Object)
      return false;
    Objects.push_back(Object);
  }
  Bytes.assign(Code.Traits->ArgumentBytes, 0);
  for (const Piece &Each : Code.Pieces) {
    const char *From = Objects[Each.TheSource] + Each.From;
    std::memcpy(&Bytes[Each.To], From, Each.Bytes);
    if (const auto At = reinterpret_cast<size_t>(From);
        Each.TheSource >= Source::FirstReferenced)
      Referenced.push_back({At, At + Each.Bytes});
  }
  return true;
}

bool Arguments::wereCopiedFrom(Range Addresses) const {
  return llvm::any_of(
      Referenced, [&](Range Each) { return !Each.within(Addresses).empty(); });
}

std::int64_t Arguments::integer(const Node &Argument) const {
  return llvm::SignExtend64(bits({std::uint32_t(Argument.Value),
                                  llvm::divideCeil(Argument.Width, 8U)}),
                            Argument.Width);
}
