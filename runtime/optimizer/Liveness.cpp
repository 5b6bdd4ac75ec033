#include "runtime/optimizer/Liveness.h"

using namespace llvm;
using namespace kokkos_clang;

Cover Cover::of(Range Addresses) {
  return {Space::line(1),
          {0,
           Access::MustWrite,
           Addresses,
           true,
           true,
           {},
           Addresses.Begin,
           Addresses.End}};
}

bool Cover::contains(const Cover &Other) const {
  if (Over.geometry().isDense(Moves))
    return hull().contains(Other.hull());
  return Over.matches(Other.Over) && Moves.Strides == Other.Moves.Strides &&
         Moves.Begin <= Other.Moves.Begin && Other.Moves.End <= Moves.End;
}

static bool mayRead(const Step &Each, Range Addresses) {
  if (!Each.Bound)
    return Each.From && Each.From.addresses().overlaps(Addresses);
  return any_of(*Each.Bound->Planned->Accesses, [&](const PlannedAccess &One) {
    return (One.Moves.Kind == Access::Read ||
            One.Moves.Kind == Access::Atomic) &&
           One.Hull.overlaps(Addresses);
  });
}

SmallVector<Cover, 1> kokkos_clang::deadParts(ArrayRef<Step> Later,
                                              Range Addresses) {
  SmallVector<Cover, 1> Dead;
  for (const Step &Each : Later) {
    if (mayRead(Each, Addresses))
      break;
    if (Each.To && Each.To.addresses().overlaps(Addresses))
      Dead.push_back(Cover::of(Each.To.addresses()));
    if (!Each.Bound || Each.Bound->Laid.Parameters.Iterations == 0)
      continue;
    std::vector<Sweep> Writes;
    for (const PlannedAccess &One : *Each.Bound->Planned->Accesses)
      if (One.Hull.overlaps(Addresses))
        Writes.push_back(One.Moves);
    for (const Sweep &Sure : joinSureWrites(std::move(Writes)))
      Dead.push_back({Space::of(*Each.Bound), Sure});
  }
  return Dead;
}

bool kokkos_clang::isDead(ArrayRef<Step> Later, const Cover &Part) {
  return any_of(deadParts(Later, Part.hull()),
                [&](const Cover &Each) { return Each.contains(Part); });
}
