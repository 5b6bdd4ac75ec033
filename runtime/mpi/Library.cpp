#include "runtime/mpi/Library.h"

#include <dlfcn.h>

using namespace kokkos_clang::mpi;

void *kokkos_clang::mpi::findFunction(const char *Name, const void *Caller) {
  if (void *Found = dlsym(RTLD_DEFAULT, Name))
    return Found;
  Dl_info Where{};
  void *Module = dladdr(Caller, &Where)
                     ? dlopen(Where.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                     : nullptr;
  return Module ? dlsym(Module, Name) : nullptr;
}

Library::Library(const void *Caller)
    : HasWideHandles(findFunction("ompi_mpi_comm_world", Caller)) {
  auto Find = [&]<class Function>(Function *&Into, const char *Name) {
    Into = reinterpret_cast<Function *>(findFunction(Name, Caller));
  };
  Find(GetExtent, "PMPI_Type_get_extent");
  Find(GetTrueExtent, "PMPI_Type_get_true_extent");
  Find(GetRank, "PMPI_Comm_rank");
  Find(GetSize, "PMPI_Comm_size");
  Find(TestInter, "PMPI_Comm_test_inter");
}

Word Library::handleAt(Word Array, int Index) const {
  return HasWideHandles ? reinterpret_cast<const Word *>(Array)[Index]
                        : reinterpret_cast<const std::uint32_t *>(Array)[Index];
}

std::optional<Extent> Library::extentOf(Word Type) const {
  Extent Found;
  std::int64_t LowerBound = 0;
  if (!GetExtent || GetExtent(Type, &LowerBound, &Found.Stride) ||
      GetTrueExtent(Type, &Found.First, &Found.Bytes))
    return std::nullopt;
  return Found;
}

std::optional<Membership> Library::membershipOf(Word Communicator) const {
  Membership Found;
  int IsInter = 0;
  if (!TestInter || TestInter(Communicator, &IsInter) || IsInter ||
      GetRank(Communicator, &Found.Rank) || GetSize(Communicator, &Found.Size))
    return std::nullopt;
  return Found;
}
