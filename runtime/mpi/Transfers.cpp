#include "runtime/mpi/Transfers.h"

using namespace kokkos_clang::mpi;

void Transfer::hold() {
  if (!std::exchange(IsHeld, true))
    for (const Runtime::HeldRange &Each : Buffers)
      Runtime::get().hold(Each);
}

void Transfer::release() {
  if (std::exchange(IsHeld, false))
    for (const Runtime::HeldRange &Each : Buffers)
      Runtime::get().release(Each);
}

Transfers &Transfers::get() {
  // Never destroyed: MPI may be called from an exit handler.
  static auto *const Kept = new Transfers;
  return *Kept;
}

void Transfers::add(Key Under, Transfer Kept) {
  if (Kept.Buffers.empty())
    return;
  const std::lock_guard Held(Mutex);
  All.emplace(Under, std::move(Kept));
}

Transfers::List Transfers::take(Kind Of, Word Handle,
                                std::optional<Word> Detail) {
  const std::lock_guard Held(Mutex);
  const auto First = All.lower_bound({Of, Handle, Detail.value_or(0)});
  const auto End = All.upper_bound({Of, Handle, Detail.value_or(UINTPTR_MAX)});
  List Taken;
  for (auto &[Under, Each] : llvm::make_range(First, End))
    Taken.push_back(std::move(Each));
  All.erase(First, End);
  return Taken;
}
