#ifndef KOKKOS_CLANG_COMMON_FORMAT_H
#define KOKKOS_CLANG_COMMON_FORMAT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kokkos_clang {

/// A stretch of a printf format: one conversion, or text with none.
struct FormatPart {
  enum Kind : std::uint8_t { Integer, Real, String };
  llvm::StringRef Text;
  /// The arguments that it takes: a width and a precision may come first.
  llvm::SmallVector<Kind, 3> Takes;
};

/// Removes the first part from \p Format. Gives nothing for a conversion that
/// has no meaning away from the host, such as %p or %n.
inline std::optional<FormatPart> takeFormatPart(llvm::StringRef &Format) {
  FormatPart Part;
  size_t End = Format.find('%');
  if (End == 0) {
    End = Format.find_first_not_of("-+ #'0123456789.*hljzt", 1);
    if (End == llvm::StringRef::npos)
      return std::nullopt;
    const char Conversion = Format[End++];
    Part.Takes.assign(Format.take_front(End).count('*'), FormatPart::Integer);
    if (Part.Takes.size() > 2)
      return std::nullopt;
    if (llvm::StringRef("diouxXc").contains(Conversion))
      Part.Takes.push_back(FormatPart::Integer);
    else if (llvm::StringRef("aAeEfFgG").contains(Conversion))
      Part.Takes.push_back(FormatPart::Real);
    else if (Conversion == 's' && Format[End - 2] != 'l')
      Part.Takes.push_back(FormatPart::String);
    else if (Conversion != '%' || End != 2)
      return std::nullopt;
  }
  Part.Text = Format.take_front(End);
  Format = Format.substr(End);
  return Part;
}

} // namespace kokkos_clang

#endif
