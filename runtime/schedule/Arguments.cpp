#include "runtime/schedule/Arguments.h"

#include "runtime/memory/Arena.h"

using namespace kokkos_clang;

bool Arguments::gather(const Kernel &Code, const void *Closure) {
  llvm::SmallVector<const char *, 16> Objects{
      static_cast<const char *>(Closure),
      reinterpret_cast<const char *>(Code.Globals.data())};
  for (const Source &Each : Code.Sources) {
    const char *Object = *reinterpret_cast<const char *const *>(
        Objects[Each.Parent] + Each.Offset);
    if (!Object || Arena::contains(Object))
      return false;
    Objects.push_back(Object);
  }
  Bytes.assign(Code.Traits->ArgumentBytes, 0);
  for (const Piece &Each : Code.Pieces)
    std::memcpy(&Bytes[Each.To], Objects[Each.TheSource] + Each.From,
                Each.Bytes);
  return true;
}

std::int64_t Arguments::integer(const Node &Argument) const {
  std::uint64_t Bits = 0;
  std::memcpy(&Bits, &Bytes[Argument.Value],
              llvm::divideCeil(Argument.Width, 8));
  return llvm::SignExtend64(Bits, Argument.Width);
}
