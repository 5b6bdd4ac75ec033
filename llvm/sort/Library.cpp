#include "Library.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace kokkos_clang;

namespace {
struct Compiled {
  StringRef Name;
  StringRef Bitcode;
  StringRef Ptx;
};
} // namespace

static constexpr Compiled All[] = {
#include "SortKernels.inc"
};

Kernel kokkos_clang::sortKernel(StringRef Name) {
  static constexpr KernelTraits Traits;
  const Compiled &Found =
      *find_if(All, [&](const Compiled &Each) { return Each.Name == Name; });
  Kernel Code{};
  Code.Traits = &Traits;
  Code.Name = Found.Name;
  Code.Location = "Kokkos::sort";
  Code.Bitcode = Found.Bitcode;
  Code.Ptx = Found.Ptx;
  return Code;
}
