// A system call does not fault on a guarded page: it fails. So these stand in
// front of libc's I/O functions, and hold their buffers on the host meanwhile.

#include "runtime/NextDefinition.h"
#include "runtime/Runtime.h"

#include <aio.h>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <sys/socket.h>
#include <sys/uio.h>

using namespace kokkos_clang;

namespace {

/// Holds buffers for as long as it lives. Nearly all are no View's, and those
/// cost no more than a comparison.
class HeldBuffers {
public:
  HeldBuffers(const iovec *Parts, size_t Count, bool ToWrite) {
    // The call itself reports a bad count.
    if (!Parts || Count > IOV_MAX)
      return;
    for (const iovec &Part : llvm::ArrayRef(Parts, Count))
      if (Arena::contains(Part.iov_base)) {
        Held.push_back({Part.iov_base, Part.iov_len, ToWrite});
        Runtime::get().hold(Held.back());
      }
  }
  HeldBuffers(const HeldBuffers &) = delete;
  ~HeldBuffers() {
    const int SavedErrno = errno;
    for (const Runtime::HeldRange &Each : Held)
      Runtime::get().release(Each);
    errno = SavedErrno;
  }

private:
  llvm::SmallVector<Runtime::HeldRange, 2> Held;
};

} // namespace

static HeldBuffers filledParts(const iovec *Parts, size_t Count) {
  return {Parts, Count, true};
}

static HeldBuffers sentParts(const iovec *Parts, size_t Count) {
  return {Parts, Count, false};
}

static HeldBuffers filled(void *Data, size_t Bytes) {
  const iovec Part{Data, Bytes};
  return filledParts(&Part, 1);
}

static HeldBuffers sent(const void *Data, size_t Bytes) {
  const iovec Part{const_cast<void *>(Data), Bytes};
  return sentParts(&Part, 1);
}

/// These go on after the call, so their whole Views come home.
static HeldBuffers requested(const aiocb *const *Requests, int Count) {
  for (const aiocb *Each : llvm::ArrayRef(Requests, std::max(Count, 0)))
    if (const void *Data = Each ? const_cast<void *>(Each->aio_buf) : nullptr;
        Arena::contains(Data))
      Runtime::get().expose(Data);
  return {nullptr, 0, false};
}

// Each has libc's name for callers that we did not compile, and one of its own.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming,bugprone-reserved-identifier)
#pragma GCC visibility push(default)
#define IO_FUNCTION(Result, Name, Parameters, Arguments, Buffers)              \
  extern "C" Result kokkosClang_##Name Parameters {                            \
    static auto *const Real = nextDefinition<Result Parameters>(#Name);        \
    const HeldBuffers Held = Buffers;                                          \
    return Real Arguments;                                                     \
  }                                                                            \
  asm(".globl " #Name "\n.set " #Name ", kokkosClang_" #Name);
#include "common/IOFunctions.def"
#pragma GCC visibility pop
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming,bugprone-reserved-identifier)
