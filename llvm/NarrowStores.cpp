// PTX lets a store take the low bits of a wider register, and LLVM relies on
// it. But if arithmetic left a floating-point number there, ptxas 13.0 converts
// the number to an integer instead:
//
//   add.rn.f64   %rd3, %rd1, %rd2;
//   st.global.b8 [%rd4], %rd3;        // stores 3 for 3.0, and not 0
//
// An explicit truncation is right, and costs no instruction. Such stores arise
// in instruction selection, so only the text can be mended.

#include "NarrowStores.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

/// 0 for a constant.
static unsigned bitsOf(StringRef Operand) {
  return StringSwitch<unsigned>(Operand.rtrim("0123456789"))
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

/// \p Line has the form `st.space.bN [address], value;` or, for a vector,
/// `{values}`.
static std::string mend(StringRef Line) {
  const auto [Operation, Operands] = Line.rsplit("], ");
  unsigned Stored = 0;
  if (Operation.split('[')
          .first.rtrim()
          .rsplit('.')
          .second.drop_front()
          .getAsInteger(10, Stored))
    return Line.str();
  std::string Truncations;
  SmallVector<std::string, 4> Values;
  for (const StringRef Value : split(Operands.trim("{};"), ", ")) {
    std::string &Used = Values.emplace_back(Value);
    if (bitsOf(Value) <= Stored)
      continue;
    Used = "%low" + utostr(Values.size());
    const unsigned Kept = std::max(Stored, 16U);
    Truncations +=
        formatv(".reg .b{0} {1}; cvt.u{0}.u{2} {1}, {3}; ", Kept, Used,
                bitsOf(Value) == Kept ? Stored : bitsOf(Value), Value);
  }
  if (Truncations.empty())
    return Line.str();
  const std::string List = join(Values, ", ");
  return ("\t{ " + Truncations + Operation.ltrim() + "], " +
          (Values.size() > 1 ? "{" + List + "}" : List) + "; }")
      .str();
}

std::string kokkos_clang::truncateBeforeStores(StringRef Ptx) {
  std::string Mended;
  for (const StringRef Line : split(Ptx, '\n'))
    Mended += (Line.starts_with("\tst.") ? mend(Line) : Line.str()) + '\n';
  return Mended;
}
