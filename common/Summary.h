// A kernel's access summary, as plain data that the compiler embeds and the
// runtime evaluates with each launch's real arguments.

#ifndef KOKKOS_CLANG_COMMON_SUMMARY_H
#define KOKKOS_CLANG_COMMON_SUMMARY_H

#include <cstdint>

namespace kokkos_clang {

/// One step of an integer expression. Operands come earlier in the table.
/// Values are exact modulo 2^Width, so only the steps that look at the high
/// bits have a width.
struct Node {
  enum Kind : std::uint16_t {
    Unknown,
    Constant, ///< Value
    Index,    ///< the kernel's index in dimension Value
    Argument, ///< the Width bits at offset Value of the arguments
    Counter,  ///< any of 0 to Left, as in an inner loop
    Either,
    Add,
    Multiply,
    Signed,   ///< Left's low Width bits, sign-extended
    Unsigned, ///< Left's low Width bits, zero-extended
    Divide,
    Remainder,
    ShiftRight,
    Minimum,
    Maximum,
  };
  std::int64_t Value = 0;
  std::uint32_t Left = 0;
  std::uint32_t Right = 0;
  Kind TheKind = Unknown;
  std::uint16_t Width = 64;
  std::uint32_t Unused = 0;
};

/// A pointer among the kernel's arguments through which it reaches memory.
struct Root {
  std::uint32_t Offset = 0;
  /// A View's own pointer lies inside what it reaches; a raw one need not.
  std::uint32_t IsView = 0;
};

struct Access {
  enum Kind : std::uint32_t { Read, MayWrite, MustWrite, Atomic };
  std::uint32_t TheRoot = 0;
  Kind TheKind = Read;
  /// The nodes that give its distance from the root and its length, in bytes.
  std::uint32_t Offset = 0;
  std::uint32_t Bytes = 0;

  bool operator==(const Access &) const = default;
};

/// A host object that a kernel's arguments are copied from: what the reference
/// at \c Offset of an earlier source refers to.
struct Source {
  /// The first two sources are implied, and are not in the table.
  enum : std::uint32_t { Closure, GlobalsTable, FirstReferenced };
  std::uint32_t Parent = 0;
  std::uint32_t Offset = 0;
};

/// Bytes that each launch copies from a source into the arguments.
struct Piece {
  std::uint32_t TheSource = 0;
  std::uint32_t From = 0;
  std::uint32_t To = 0;
  std::uint32_t Bytes = 0;
};

} // namespace kokkos_clang

#endif
