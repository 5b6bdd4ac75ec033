// printf and abort. CUDA's own printf drops output when its buffer fills and
// lacks some of C's conversions, so the host formats what we send it.

#include "Primitives.h"

using namespace kokkos_clang;
using std::uint64_t;

static const char *asString(uint64_t Word) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer at the call.
  return Word ? reinterpret_cast<const char *>(Word) : "(null)";
}

static uint64_t lengthOf(const char *Text) {
  uint64_t Length = 0;
  while (Length + 1 < Mailbox::MaxStringBytes && Text[Length])
    ++Length;
  return Length;
}

/// Bit N of \p Strings says that argument N, the format being 0, is a string.
extern "C" __attribute__((noinline)) void
kokkosSend(Mailbox &Box, const uint64_t *Arguments, unsigned Count,
           uint64_t Strings, uint64_t Flags) {
  uint64_t Length = 1 + Count;
  for (unsigned I = 0; I < Count; ++I)
    if (Strings >> I & 1)
      Length += lengthOf(asString(Arguments[I])) / 8;

  const uint64_t Start =
      __atomic_fetch_add(&Box.Reserved, Length, __ATOMIC_RELAXED);
  const volatile uint64_t &Consumed = Box.Consumed;
  while (Start + Length - Consumed > Mailbox::Words)
    kokkosPause();
  kokkosFenceSystem();

  volatile uint64_t *Ring = Box.Ring;
  uint64_t Next = Start + 1;
  for (unsigned I = 0; I < Count; ++I) {
    if (!(Strings >> I & 1)) {
      Ring[Next++ % Mailbox::Words] = Arguments[I];
      continue;
    }
    const char *Text = asString(Arguments[I]);
    const uint64_t End = lengthOf(Text);
    for (uint64_t At = 0; At <= End; At += 8) {
      uint64_t Word = 0;
      for (uint64_t Byte = 0; Byte < 8 && At + Byte < End; ++Byte)
        Word |= uint64_t{static_cast<unsigned char>(Text[At + Byte])}
                << 8 * Byte;
      Ring[Next++ % Mailbox::Words] = Word;
    }
  }
  kokkosFenceSystem();
  Ring[Start % Mailbox::Words] = Length | Flags;
}

extern "C" void kokkosPrint(const Context &Launch, const uint64_t *Arguments,
                            unsigned Count, uint64_t Strings) {
  kokkosSend(*Launch.Messages, Arguments, Count, Strings, 0);
}
