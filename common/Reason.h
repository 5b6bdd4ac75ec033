#ifndef KOKKOS_CLANG_COMMON_REASON_H
#define KOKKOS_CLANG_COMMON_REASON_H

#include <cstdint>

namespace kokkos_clang {

/// Why a kernel runs on the CPU.
enum class Reason : std::uint8_t {
  None,
#define REASON(Enumerator, Name, Explanation) Enumerator,
#include "common/Reasons.def"
};

struct ReasonText {
  const char *Name;
  const char *Explanation;
};

inline ReasonText describe(Reason Why) {
  static constexpr ReasonText Texts[] = {
      {"", ""},
#define REASON(Enumerator, Name, Explanation) {Name, Explanation},
#include "common/Reasons.def"
  };
  return Texts[static_cast<int>(Why)];
}

} // namespace kokkos_clang

#endif
