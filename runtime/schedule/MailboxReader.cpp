#include "runtime/schedule/MailboxReader.h"

#include "common/Format.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <bit>

using namespace llvm;
using namespace kokkos_clang;
using std::uint64_t;

namespace {

/// Takes one message's words out of the ring, leaving zeros.
class Message {
public:
  Message(Mailbox &Box, uint64_t Start) : Box(Box), Next(Start) {}

  uint64_t word() {
    return std::exchange(Box.Ring[Next++ % Mailbox::Words], 0);
  }

  std::string string() {
    std::string Text;
    for (;;)
      for (const char Byte : std::bit_cast<std::array<char, 8>>(word())) {
        if (!Byte)
          return Text;
        Text += Byte;
      }
  }

private:
  Mailbox &Box;
  uint64_t Next;
};

} // namespace

static void formatPart(const FormatPart &Part, Message &From,
                       raw_ostream &Out) {
  if (Part.Takes.empty()) {
    Out << (Part.Text == "%%" ? "%" : Part.Text);
    return;
  }
  const std::string Conversion = Part.Text.str();
  int Stars[2] = {};
  for (size_t Each = 0; Each + 1 < Part.Takes.size(); ++Each)
    Stars[Each] = static_cast<int>(From.word());
  auto Print = [&](auto Value) {
    if (Part.Takes.size() == 1)
      Out << format(Conversion.c_str(), Value);
    else if (Part.Takes.size() == 2)
      Out << format(Conversion.c_str(), Stars[0], Value);
    else
      Out << format(Conversion.c_str(), Stars[0], Stars[1], Value);
  };
  if (Part.Takes.back() == FormatPart::String)
    Print(From.string().c_str());
  else if (Part.Takes.back() == FormatPart::Real)
    Print(std::bit_cast<double>(From.word()));
  else // Every integer travels in a whole register.
    Print(From.word());
}

std::optional<std::string> kokkos_clang::readMessages(Mailbox &Box,
                                                      std::string &Output) {
  const std::atomic_ref Consumed(Box.Consumed);
  for (;;) {
    const uint64_t Start = Consumed;
    const uint64_t First = std::atomic_ref(Box.Ring[Start % Mailbox::Words]);
    if (First == 0)
      return std::nullopt;

    Message Arrived(Box, Start);
    const bool IsFatal = Arrived.word() & Mailbox::Fatal;
    std::string LastWords;
    raw_string_ostream Out(IsFatal ? LastWords : Output);
    const std::string Format = Arrived.string();
    // The compiler has checked it.
    for (StringRef Rest = Format; !Rest.empty();)
      formatPart(takeFormatPart(Rest).value_or(FormatPart()), Arrived, Out);
    if (IsFatal)
      return LastWords;
    Consumed = Start + First;
  }
}
