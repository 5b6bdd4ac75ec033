// Stands in front of MPI's functions.

#include "runtime/Fatal.h"
#include "runtime/mpi/Call.h"

#include <dlfcn.h>

using namespace kokkos_clang;
using namespace kokkos_clang::mpi;

static const Library &libraryOf(const void *Caller) {
  static const Library Found(Caller);
  return Found;
}

/// \p Name is the profiling interface's, with a P in front. A tool that wraps
/// MPI may be next.
static void *findNext(const char *Name, const void *Caller) {
  void *Found = dlsym(RTLD_NEXT, Name + 1);
  if (!Found)
    Found = findFunction(Name, Caller);
  if (!Found)
    fatal(llvm::Twine(Name + 1) + " was called, but no MPI library has it");
  return Found;
}

static thread_local void *NamedCallee;

void kokkosClangBeforeMpi(void *Callee) { NamedCallee = Callee; }

// Each has MPI's name, for callers that we did not compile. Those that we did
// call the other, which works wherever we are in the order of libraries. Where
// both run, a buffer is merely held twice.
//
// MPI's names are a hidden version, and this library's first. The loader binds
// to those, but the linker does not, so it still looks for the real MPI.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define WRAPPER(Symbol, Storage, FindCallee, Statement)                        \
  extern "C" int Symbol(Word A0, Word A1, Word A2, Word A3, Word A4, Word A5,  \
                        Word A6, Word A7, Word A8, Word A9, Word A10,          \
                        Word A11, Word A12) {                                  \
    const void *Caller = __builtin_return_address(0);                          \
    Storage void *const Callee = FindCallee;                                   \
    const Words Given{A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, A10, A11, A12};  \
    Call C(libraryOf(Caller), Callee, Given);                                  \
    return Statement;                                                          \
  }
#define MPI_FUNCTION(Name, Statement)                                          \
  WRAPPER(kokkosClangFront_MPI_##Name, static,                                 \
          findNext("PMPI_" #Name, Caller), Statement)                          \
  asm(".symver kokkosClangFront_MPI_" #Name ", MPI_" #Name                     \
      "@KOKKOS_CLANG_MPI");                                                    \
  WRAPPER(kokkosClang_MPI_##Name, , NamedCallee, Statement)
#pragma GCC visibility push(default)
#include "common/MpiFunctions.def"
#pragma GCC visibility pop
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
