#include "runtime/memory/HostPages.h"

#include "runtime/Fatal.h"
#include "runtime/memory/PageStates.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>

using namespace kokkos_clang;
using pages::Allow;

static constexpr int Anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

static int protectionFor(Allow Access) {
  constexpr int Flags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  return Flags[static_cast<int>(Access)];
}

static char *mapPages(char *At, size_t Bytes, Allow Access) {
  void *Start = mmap(At, Bytes, protectionFor(Access),
                     Anonymous | (At ? MAP_FIXED : 0), -1, 0);
  if (Start == MAP_FAILED)
    fatalSystemError("cannot map the memory of a View");
  // Only advice: without huge pages all is as right, but slower.
  if (Bytes >= HugePageBytes)
    madvise(Start, Bytes, MADV_HUGEPAGE);
  return static_cast<char *>(Start);
}

char *pages::reserve(size_t Bytes) {
  void *Start = mmap(nullptr, Bytes, PROT_NONE, Anonymous, -1, 0);
  return Start == MAP_FAILED ? nullptr : static_cast<char *>(Start);
}

size_t pages::capacity() {
  struct sysinfo System = {};
  if (sysinfo(&System) != 0)
    return SIZE_MAX;
  return (System.totalram + System.totalswap) * System.mem_unit;
}

void pages::protect(char *Start, size_t Bytes, Allow Access) {
  if (mprotect(Start, Bytes, protectionFor(Access)) != 0)
    fatalSystemError("cannot protect the memory of a View");
}

void pages::discard(char *Start, size_t Bytes, Allow Access) {
  mapPages(Start, Bytes, Access);
}

void pages::replace(char *Start, size_t Bytes, Allow Access,
                    llvm::function_ref<void(char *)> Fill) {
  // Huge pages move whole only if both ends are aligned alike.
  const size_t Slack = Bytes >= HugePageBytes ? HugePageBytes : 0;
  char *Room = mapPages(nullptr, Bytes + Slack, Allow::Writing);
  const size_t Before = Slack ? static_cast<size_t>(Start - Room) % Slack : 0;
  if (Before > 0)
    munmap(Room, Before);
  if (Slack > Before)
    munmap(Room + Before + Bytes, Slack - Before);

  char *Fresh = Room + Before;
  Fill(Fresh);
  if (Access != Allow::Writing)
    protect(Fresh, Bytes, Access);
  if (mremap(Fresh, Bytes, Bytes, MREMAP_MAYMOVE | MREMAP_FIXED, Start) ==
      MAP_FAILED)
    fatalSystemError("cannot move the memory of a View");
}
