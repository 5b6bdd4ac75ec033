#ifndef KOKKOS_CLANG_RUNTIME_MPI_CALL_H
#define KOKKOS_CLANG_RUNTIME_MPI_CALL_H

#include "runtime/mpi/Transfers.h"

namespace kokkos_clang::mpi {

/// As many as the longest call has. The callee ignores those past its own.
using Words = std::array<Word, 13>;

/// Which of its requests a wait or a test ends. The arguments that say so come
/// straight after the requests.
enum class Ends : std::uint8_t { All, AllIfFlagged, One, Some };

/// One call on its way to MPI. Its methods are the words of
/// common/MpiFunctions.def, and each takes places in the argument list.
class Call {
public:
  /// Which arguments say how much of a buffer is used. They are read only if it
  /// is in a View: MPI lets them be anything where it ignores the buffer.
  struct Shape {
    enum Kind : std::uint8_t { Unknown, Item, Items, PerRank, Placed };
    Kind TheKind;
    int Count, Displacements, Type;
  };
  static Shape item(int Type) { return {Shape::Item, 0, 0, Type}; }
  static Shape items(int Count, int Type) {
    return {Shape::Items, Count, 0, Type};
  }
  static Shape perRank(int Count, int Type) {
    return {Shape::PerRank, Count, 0, Type};
  }
  static Shape placed(int Counts, int Displacements, int Type) {
    return {Shape::Placed, Counts, Displacements, Type};
  }

  Call(const Library &Mpi, void *Function, const Words &Given)
      : Mpi(Mpi), Function(Function), Given(Given) {}

  int integer(int Place) const { return static_cast<int>(Given[Place]); }

  // These describe the buffers. One of unknown shape is its whole View.
  Call &over(int Communicator);
  Call &sends(int Buffer, Shape Used = {}) { return add(Buffer, Used, false); }
  Call &fills(int Buffer, Shape Used = {}) { return add(Buffer, Used, true); }
  Call &rootSends(int Root, int Buffer, Shape Used) {
    return isRoot(Root).value_or(true) ? sends(Buffer, Used) : *this;
  }
  Call &rootFills(int Root, int Buffer, Shape Used) {
    return isRoot(Root).value_or(true) ? fills(Buffer, Used) : *this;
  }

  // These make the call, and return what it does.
  int run();
  int runForGood();
  int runUntilDone(int Request);
  int runUntilFlush(int Window, int Target);
  int prepare(int Request);
  int start(int Count, int Requests);
  int complete(int Count, int Requests, Ends Which);
  int freeRequest();
  int flush(int Window, std::optional<int> Target = std::nullopt);
  int createWindow();
  int attach();
  int detach();
  int freeWindow();

private:
  int forward() const;
  int forwardAndRelease(Transfers::List Ending) const;
  /// Keeps the buffers under the key that \p KeyOnceCalled gives.
  int forwardAndKeep(llvm::function_ref<Transfers::Key()> KeyOnceCalled);
  Call &add(int Buffer, Shape Used, bool IsFilled);
  void addBytes(Word Start, size_t Bytes, bool IsFilled);
  std::pair<std::int64_t, std::int64_t> itemsOf(Shape Used) const;
  bool hasEnded(int Index, int Requests, Ends Which) const;
  /// Null if that cannot be told.
  std::optional<bool> isRoot(int Root) const;

  const Library &Mpi;
  void *Function;
  const Words &Given;
  bool IsCollective = false;
  std::optional<Membership> Members;
  Transfer Own;
};

} // namespace kokkos_clang::mpi

#endif
