#include "runtime/Fatal.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <unistd.h>

using namespace llvm;

void kokkos_clang::writeToStandardError(StringRef Text) {
  raw_fd_ostream Out(STDERR_FILENO, false, true);
  Out << Text;
  Out.clear_error();
}

void kokkos_clang::note(const Twine &Message) {
  writeToStandardError(("kokkos-clang: " + Message + "\n").str());
}

void kokkos_clang::fatal(const Twine &Message) {
  if (ftrylockfile(stdout) == 0)
    fflush_unlocked(stdout);
  note("error: " + Message);
  // Exit handlers would come back into the runtime.
  _exit(EXIT_FAILURE);
}

void kokkos_clang::fatalSystemError(const Twine &Message) {
  fatal(Message + ": " + sys::StrError());
}
