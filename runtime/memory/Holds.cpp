#include "runtime/memory/Holds.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace kokkos_clang;

Holds::Hold *Holds::find(Range Bytes, bool IsFilled) {
  return find_if(All, [&](const Hold &Each) {
    return Each.Bytes.Begin == Bytes.Begin && Each.Bytes.End == Bytes.End &&
           Each.IsFilled == IsFilled;
  });
}

void Holds::add(Range Bytes, bool IsFilled) {
  if (Hold *Same = find(Bytes, IsFilled); Same != All.end())
    ++Same->Count;
  else
    All.insert(partition_point(All,
                               [&](const Hold &Each) {
                                 return Each.Bytes.Begin <= Bytes.Begin;
                               }),
               {Bytes, IsFilled, 1});
}

void Holds::remove(Range Bytes, bool IsFilled) {
  if (Hold *Same = find(Bytes, IsFilled); Same != All.end() && !--Same->Count)
    All.erase(Same);
}

void Holds::removeAt(size_t Offset) {
  if (empty())
    return;
  const auto Found = find_if(reverse(All), [&](const Hold &Each) {
    return Each.Bytes.Begin == Offset;
  });
  const Hold &Chosen = Found == All.rend() ? All.front() : *Found;
  remove(Chosen.Bytes, Chosen.IsFilled);
}

SmallVector<Holds::Run, 4> Holds::pagesIn(Range Part, Kind Which) const {
  SmallVector<Run, 4> Runs;
  for (const Hold &Each : All) {
    const Range Pages = Each.Bytes.pages().within(Part);
    if (Pages.empty() || (Which == Filled && !Each.IsFilled))
      continue;
    if (Part.Begin < Pages.Begin)
      Runs.push_back({{Part.Begin, Pages.Begin}, false});
    Runs.push_back({Pages, true});
    Part.Begin = Pages.End;
  }
  if (!Part.empty())
    Runs.push_back({Part, false});
  return Runs;
}

size_t Holds::bytesIn(Range Part, Kind Which) const {
  size_t Bytes = 0;
  for (const Hold &Each : All)
    if (const Range Both = Each.Bytes.within(Part);
        !Both.empty() && (Which == Any || Each.IsFilled)) {
      Bytes += Both.size();
      Part.Begin = Both.End;
    }
  return Bytes;
}
