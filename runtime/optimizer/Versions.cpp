#include "runtime/optimizer/Versions.h"

#include "common/EntryNames.h"
#include "runtime/Threads.h"
#include "runtime/schedule/KernelState.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr size_t MaxVersions = 4096;
static constexpr size_t MaxVersionsOfKernel = 64;

std::shared_ptr<Version> Versions::find(Recipe Wanted, KernelState *Charged,
                                        StringRef Title) {
  if (constexpr size_t MaxUnasked = 1024;
      ByKey.size() > AskedCount + MaxUnasked)
    for (auto &Each : make_early_inc_range(ByKey))
      if (Each.second->Progress == Version::Unasked)
        ByKey.erase(Each.first());

  std::string Bytes;
  Wanted.forEachPart(
      [&](const char *Part, size_t Size) { Bytes.append(Part, Size); });
  const std::string Key = hashOf(Bytes);
  std::shared_ptr<Version> &Found = ByKey[Key];
  if (!Found) {
    Found = std::make_shared<Version>();
    Found->Wanted = std::move(Wanted);
    Found->Key = Key;
    Found->Entry = entryNameFor(Title);
    Found->Charged = Charged;
  }
  return Found;
}

void Versions::ask(const std::shared_ptr<Version> &Wanted) {
  if (AskedCount == MaxVersions ||
      (Wanted->Charged && Wanted->Charged->VersionCount == MaxVersionsOfKernel))
    return;
  ++AskedCount;
  if (Wanted->Charged)
    ++Wanted->Charged->VersionCount;
  if (!Background)
    Background.emplace(Chosen, Kernels.images());
  Background->ask(Wanted);
}

void Versions::prepare(const std::shared_ptr<Version> &Wanted) {
  if (Wanted->Progress == Version::Unasked)
    ask(Wanted);
  if (Wanted->Progress == Version::Compiled) {
    if (!Wanted->Image.empty())
      Wanted->Loaded = Kernels.images().loadImage(Wanted->Image, Wanted->Entry);
    Wanted->Progress = Version::Settled;
    Wanted->Wanted = {};
    std::string().swap(Wanted->Image);
  }
}

bool Versions::wishFor(const std::shared_ptr<Version> &Wanted) {
  if (Wanted->Progress != Version::Settled && ++Wanted->Wishes > 1) {
    if (IsOwnThread)
      Postponed.push_back(Wanted);
    else
      prepare(Wanted);
  }
  return Wanted->Loaded && !Wanted->Timing.isSlower();
}
