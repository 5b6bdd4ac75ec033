// MPI hands buffers to the kernel and to network cards, neither of which can
// fault. So each is held on the host from the call that starts a transfer to
// the one that ends it. Kernels may run meanwhile; see runtime/memory/Holds.h.

#include "runtime/mpi/Call.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace kokkos_clang;
using namespace kokkos_clang::mpi;
using std::int64_t;

static constexpr int Success = 0;

template <class T> static const T *pointerIn(Word Argument) {
  return reinterpret_cast<const T *>(Argument);
}

Call &Call::over(int Communicator) {
  IsCollective = true;
  Members = Mpi.membershipOf(Given[Communicator]);
  return *this;
}

std::optional<bool> Call::isRoot(int Root) const {
  return Members ? std::optional(Members->Rank == integer(Root)) : std::nullopt;
}

/// The first item, and the one past the last.
std::pair<int64_t, int64_t> Call::itemsOf(Shape Used) const {
  if (Used.TheKind == Shape::Item)
    return {0, 1};
  if (Used.TheKind != Shape::Placed)
    return {0, int64_t{integer(Used.Count)} *
                   (Used.TheKind == Shape::PerRank ? Members->Size : 1)};
  int64_t First = INT64_MAX;
  int64_t End = INT64_MIN;
  for (const int Rank : seq(Members->Size))
    if (const int64_t Count = pointerIn<int>(Given[Used.Count])[Rank];
        Count > 0) {
      const int64_t Start = pointerIn<int>(Given[Used.Displacements])[Rank];
      First = std::min(First, Start);
      End = std::max(End, Start + Count);
    }
  return {First, End};
}

void Call::addBytes(Word Start, size_t Bytes, bool IsFilled) {
  if (const void *Address = pointerIn<void>(Start);
      Bytes > 0 && Arena::contains(Address) && Runtime::get().mayGuard())
    Own.Buffers.push_back({Address, Bytes, IsFilled, /*IsMessage=*/true});
}

Call &Call::add(int Buffer, Shape Used, bool IsFilled) {
  const Word Start = Given[Buffer];
  // With MPI_BOTTOM, a message's datatype holds the address.
  const bool MayBeBottom =
      Start == 0 && !IsCollective && Used.TheKind == Shape::Items;
  if (!Arena::contains(pointerIn<void>(Start)) && !MayBeBottom)
    return *this;
  if (Used.TheKind != Shape::Unknown && (Members || !IsCollective)) {
    const auto [First, End] = itemsOf(Used);
    if (First >= End)
      return *this;
    if (const std::optional<Extent> Item = Mpi.extentOf(Given[Used.Type])) {
      const auto [Low, High] =
          std::minmax({First * Item->Stride, (End - 1) * Item->Stride});
      addBytes(Start + Item->First + Low, High - Low + Item->Bytes, IsFilled);
      return *this;
    }
  }
  addBytes(Start, Runtime::HeldRange::WholeView, IsFilled);
  return *this;
}

int Call::forward() const {
  return std::apply(
      [&](auto... Each) {
        return reinterpret_cast<int (*)(decltype(Each)...)>(Function)(Each...);
      },
      Given);
}

int Call::forwardAndRelease(Transfers::List Ending) const {
  const int Status = forward();
  for (Transfer &Each : Ending)
    Each.release();
  return Status;
}

int Call::forwardAndKeep(function_ref<Transfers::Key()> KeyOnceCalled) {
  if (!Own.IsPersistent)
    Own.hold();
  const int Status = forward();
  if (Status == Success)
    Transfers::get().add(KeyOnceCalled(), std::move(Own));
  else
    Own.release();
  return Status;
}

int Call::run() {
  Own.hold();
  return forwardAndRelease({Own});
}

int Call::runForGood() {
  Own.hold();
  return forward();
}

int Call::runUntilDone(int Request) {
  return forwardAndKeep([&]() -> Transfers::Key {
    return {Transfers::Request, Mpi.handleAt(Given[Request], 0), 0};
  });
}

int Call::prepare(int Request) {
  Own.IsPersistent = true;
  return runUntilDone(Request);
}

int Call::start(int Count, int Requests) {
  for (int Index = 0; Index < Count; ++Index) {
    const Word Handle = Mpi.handleAt(Given[Requests], Index);
    for (Transfer &Each : Transfers::get().take(Transfers::Request, Handle)) {
      Each.hold();
      Transfers::get().add({Transfers::Request, Handle, 0}, std::move(Each));
    }
  }
  return forward();
}

bool Call::hasEnded(int Index, int Requests, Ends Which) const {
  if (Which == Ends::All)
    return true;
  // A flag, an index or a count of indices. MPI_UNDEFINED is negative.
  const int Answer = *pointerIn<int>(Given[Requests + 1]);
  if (Which == Ends::Some)
    return is_contained(
        ArrayRef(pointerIn<int>(Given[Requests + 2]), std::max(Answer, 0)),
        Index);
  return Which == Ends::One ? Answer == Index : Answer != 0;
}

int Call::complete(int Count, int Requests, Ends Which) {
  struct Pending {
    int Index;
    Word Handle;
    Transfer Held;
  };
  SmallVector<Pending, 8> All;
  for (int Index = 0; Index < Count; ++Index) {
    const Word Handle = Mpi.handleAt(Given[Requests], Index);
    for (Transfer &Each : Transfers::get().take(Transfers::Request, Handle))
      All.push_back({Index, Handle, std::move(Each)});
  }
  const int Status = forward();
  for (auto &[Index, Handle, Each] : All) {
    // MPI clears the handle of a request that is gone, even after an error.
    const bool IsGone = Mpi.handleAt(Given[Requests], Index) != Handle;
    if (IsGone || (Status == Success && hasEnded(Index, Requests, Which)))
      Each.release();
    if (!IsGone)
      Transfers::get().add({Transfers::Request, Handle, 0}, std::move(Each));
  }
  return Status;
}

/// Nothing will tell of an active one's end, so it is held until its View goes.
int Call::freeRequest() {
  Transfers::get().take(Transfers::Request, Mpi.handleAt(Given[0], 0));
  return forward();
}

int Call::runUntilFlush(int Window, int Target) {
  return forwardAndKeep([&]() -> Transfers::Key {
    return {Transfers::Access, Mpi.handle(Given[Window]), integer(Target)};
  });
}

int Call::flush(int Window, std::optional<int> Target) {
  return forwardAndRelease(Transfers::get().take(
      Transfers::Access, Mpi.handle(Given[Window]),
      Target ? std::optional<Word>(integer(*Target)) : std::nullopt));
}

int Call::createWindow() {
  addBytes(Given[0], Given[1], /*IsFilled=*/true);
  return forwardAndKeep([&]() -> Transfers::Key {
    return {Transfers::Window, Mpi.handleAt(Given[5], 0), Given[0]};
  });
}

int Call::attach() {
  addBytes(Given[1], Given[2], /*IsFilled=*/true);
  return forwardAndKeep([&]() -> Transfers::Key {
    return {Transfers::Window, Mpi.handle(Given[0]), Given[1]};
  });
}

int Call::detach() {
  return forwardAndRelease(
      Transfers::get().take(Transfers::Window, Mpi.handle(Given[0]), Given[1]));
}

int Call::freeWindow() {
  return forwardAndRelease(
      Transfers::get().take(Transfers::Window, Mpi.handleAt(Given[0], 0)));
}
