#include "ThreadOrder.h"

#include "common/Evaluate.h"

#include <cmath>

using namespace llvm;
using namespace kokkos_clang;

void kokkos_clang::chooseThreadOrder(KernelIR &Kernel) {
  // Extents are not known yet. Any will do that makes a row dearer than an
  // element, and that leaves six dimensions' strides within an int.
  constexpr std::int64_t TypicalExtent = 24;
  Box Sample{};
  fill(Sample.Lower, 8);
  fill(Sample.Upper, 12);
  const int Rank = Kernel.Traits.Rank;
  const auto Values = evaluate(Kernel.Nodes, Sample, Rank,
                               [](const Node &) { return TypicalExtent; });

  // A dimension that an access does not move along costs it nothing, but earns
  // nothing either: it is a unit stride that makes a warp's loads coalesce.
  std::array<double, MaxRank> Gain{};
  for (const Access &Each : Kernel.Accesses) {
    const std::optional<Affine> &Offset = Values[Each.Offset];
    if (!Offset)
      continue;
    for (int D = 0; D < Rank; ++D) {
      if (Offset->Strides[D] == 0)
        continue;
      const auto Smaller = count_if(Offset->Strides, [&](std::int64_t Other) {
        return Other != 0 && std::abs(Other) < std::abs(Offset->Strides[D]);
      });
      constexpr std::int64_t CacheLine = 128;
      const bool IsNear = std::abs(Offset->Strides[D]) < CacheLine;
      const double Weight = Each.TheKind == Access::Read ? 1 : 1.5;
      Gain[D] += Weight * (Smaller == 0 && IsNear ? 0.25 : -1 - 0.1 * Smaller);
    }
  }
  std::stable_sort(Kernel.Traits.Order, Kernel.Traits.Order + Rank,
                   [&](int A, int B) { return Gain[A] > Gain[B]; });
}
