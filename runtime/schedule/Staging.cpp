#include "runtime/schedule/Staging.h"

#include "runtime/memory/Arena.h"

#include "llvm/ADT/STLExtras.h"

#include <sys/uio.h>
#include <unistd.h>

using namespace llvm;
using namespace kokkos_clang;

bool kokkos_clang::readUnguarded(Range From, char *To) {
  const iovec Local{To, From.size()};
  const iovec Remote{reinterpret_cast<void *>(From.Begin), From.size()};
  return !Arena::overlaps(From) &&
         process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0) ==
             static_cast<ssize_t>(From.size());
}

bool Staging::copyIn() {
  sort(Segments, [](const Segment &A, const Segment &B) {
    return A.Host.Begin < B.Host.Begin;
  });
  // A pointer just before or after a segment is translated as if it were
  // inside.
  SmallVector<Segment, 0> Joined;
  for (const Segment &Next : Segments) {
    if (Joined.empty() || Next.Host.Begin > Joined.back().Host.End) {
      Joined.push_back(Next);
      continue;
    }
    Joined.back().Host = Joined.back().Host.hull(Next.Host);
    Joined.back().IsChanged |= Next.IsChanged;
  }
  Segments = std::move(Joined);

  size_t Bytes = 0;
  for (Segment &Each : Segments) {
    // Each keeps its alignment.
    Each.Offset = alignTo(Bytes, 256, Each.Host.Begin);
    Bytes = Each.Offset + Each.Host.size();
  }
  Before.resize(Bytes);
  return all_of(Segments, [&](const Segment &Each) {
    return readUnguarded(Each.Host, &Before[Each.Offset]);
  });
}

const Staging::Segment &Staging::segmentAt(size_t Address) const {
  return *partition_point(
      Segments, [&](const Segment &Each) { return Each.Host.End <= Address; });
}

bool Staging::isChanged() const {
  return any_of(Segments, [](const Segment &Each) { return Each.IsChanged; });
}

char *Staging::after() {
  After.resize(Before.size());
  return After.data();
}

void Staging::copyOut() const {
  for (const Segment &Each : Segments)
    if (Each.IsChanged && !After.empty())
      storeChanges(reinterpret_cast<char *>(Each.Host.Begin),
                   {&Before[Each.Offset], Each.Host.size()},
                   &After[Each.Offset]);
}

void kokkos_clang::storeChanges(char *To, StringRef Before, const char *After) {
  for (size_t At = 0; At < Before.size(); ++At)
    if (After[At] != Before[At])
      To[At] = After[At];
}
