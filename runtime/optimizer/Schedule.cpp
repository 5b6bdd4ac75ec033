// Goes through a window once, and keeps each kernel with the one before it
// where it may. Fills and copies wait for the next kernel: they join it, or go
// in front of its group if they have nothing to do with that.

#include "runtime/optimizer/Schedule.h"

#include "common/EntryNames.h"
#include "runtime/optimizer/Flow.h"
#include "runtime/optimizer/Gaps.h"
#include "runtime/optimizer/Recipes.h"
#include "runtime/schedule/KernelState.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace kokkos_clang;

/// A thread with a lock touches memory that is not its own as if it were.
static bool mayHaveVersion(const BoundLaunch &Bound) {
  constexpr size_t MaxBitcodeBytes = 256 << 10;
  return !Bound.traits().UsesLocks && Bound.Laid.Parameters.Iterations > 0 &&
         Bound.Call.Code->Bitcode.size() <= MaxBitcodeBytes;
}

static bool takesCompany(const BoundLaunch &Bound) {
  return mayHaveVersion(Bound) && Bound.traits().TheDomain != Domain::Team;
}

static bool meet(const Step &Transfer, const Step &Other) {
  auto Reaches = [&](Range Addresses) {
    return Transfer.To.addresses().overlaps(Addresses) ||
           (Transfer.From && Transfer.From.addresses().overlaps(Addresses));
  };
  if (!Other.Bound)
    return Reaches(Other.To.addresses()) ||
           (Other.From && Reaches(Other.From.addresses()));
  return any_of(*Other.Bound->Planned->Accesses,
                [&](const PlannedAccess &Each) { return Reaches(Each.Hull); });
}

/// Only a group that is too large anyway gives up older drivers.
static bool fitsInParameters(const Group &Stages) {
  const bool IsLarge = any_of(Stages.Members, [&](unsigned Place) {
    const BoundLaunch *Bound = Stages.Window[Place].Bound;
    return Bound && !passesArgumentsInline(Bound->traits());
  });
  return sizeof(Grid) + argumentBytes(Stages) <=
         (IsLarge ? MaxLargeParameterBytes : MaxParameterBytes);
}

namespace {

/// A group that may run as one.
struct Candidate {
  Group Stages;
  Routing Routed = {};

  Obstacle analyze();
};

} // namespace

Obstacle Candidate::analyze() {
  if (!Stages.Allowed.Fusion && Stages.Members.size() > 1)
    return Obstacle::Disabled;
  if (const Obstacle Why = Stages.form(); Why != Obstacle::None)
    return Why;
  constexpr size_t MaxStages = 12;
  constexpr size_t MaxTouches = 256;
  if (Stages.Members.size() > MaxStages ||
      (Stages.Members.size() > 1 && Stages.Touches.size() > MaxTouches) ||
      !fitsInParameters(Stages))
    return Obstacle::TooLarge;
  // A scan has its total while other blocks are still at work.
  if (const BoundLaunch *Last = Stages.model();
      Last && Last->ResultView && Stages.Members.size() > 1 &&
      Stages.touches(Last->ResultView.addresses()))
    return Obstacle::Dependence;
  const Obstacle Why = findAreas(Stages, Routed);
  return Why == Obstacle::None ? followValues(Stages, Routed) : Why;
}

namespace {

class Scheduler {
public:
  Scheduler(ArrayRef<Step> Window, Versions &Known, Techniques Allowed)
      : Window(Window), Known(Known), Allowed(Allowed) {}

  Schedule run();

private:
  using Places = SmallVector<unsigned, 8>;

  void addKernel(unsigned Place);
  Obstacle join(unsigned Place);
  Obstacle join(unsigned Place, bool TakesTransfers);
  Obstacle reopen(Places Members);
  bool takeIn(unsigned Place);
  void close();
  void emit(const Candidate &Chosen, Obstacle Apart);
  void emitTransfers(Places &All);
  bool emitExchange(unsigned Place);

  ArrayRef<Step> Window;
  Versions &Known;
  Techniques Allowed;
  Schedule Made;
  std::optional<Candidate> Open;
  Obstacle OpenApart = Obstacle::None;
  // Transfers.
  Places InFront;
  Places Waiting;
};

} // namespace

static std::string titleOf(const Group &Stages) {
  SmallVector<StringRef> Titles;
  for (const unsigned Place : Stages.Members) {
    const Step &Each = Stages.Window[Place];
    const KernelState *Notes =
        Each.Bound ? Each.Bound->Call.Code->State : nullptr;
    Titles.push_back(Notes       ? titleOf(Notes->FirstLabel, Notes->Location)
                     : Each.From ? "copy"
                                 : "zero");
  }
  return llvm::join(Titles, "__");
}

void Scheduler::emit(const Candidate &Chosen, Obstacle Apart) {
  Item &New =
      Made.emplace_back(Item{.Members = Chosen.Stages.Members, .Apart = Apart});
  const BoundLaunch *Model = Chosen.Stages.model();
  New.Optimized = Known.find(writeRecipe(Chosen.Stages, Chosen.Routed, New),
                             Model ? Model->Call.Code->State : nullptr,
                             titleOf(Chosen.Stages));
}

bool Scheduler::emitExchange(unsigned Place) {
  const Step &Copy = Window[Place];
  auto IsWhole = [](Region Part) {
    return Part && !Part.Owner->SlotBytes &&
           Part.Bytes.size() == Part.Owner->Bytes;
  };
  if (!Allowed.Exchanges || !IsWhole(Copy.From) || !IsWhole(Copy.To))
    return false;
  const Cover Source = Cover::of(Copy.From.addresses());
  for (const Cover &Dead :
       deadParts(Window.drop_front(Place + 1), Source.hull())) {
    const auto Carried = Dead.contains(Source)
                             ? std::vector<Gaps>()
                             : gapsAround(Dead, *Copy.From.Owner);
    if (!Carried)
      continue;
    Item &New = Made.emplace_back(Item{.Members = {Place}, .Exchanges = true});
    if (!Carried->empty())
      New.Optimized = Known.find(writeExchange(*Carried, New), nullptr, "copy");
    return true;
  }
  return false;
}

void Scheduler::emitTransfers(Places &All) {
  for (const unsigned Place : std::exchange(All, {})) {
    if (Allowed.OnPool) {
      Made.push_back({{Place}});
      continue;
    }
    if (emitExchange(Place))
      continue;
    // A kernel of our own keeps the launches around it in one graph.
    if (Candidate Alone{{Window, {Place}, Allowed}};
        Alone.analyze() == Obstacle::None)
      emit(Alone, Obstacle::None);
    else
      Made.push_back({{Place}});
  }
}

Obstacle Scheduler::reopen(Places Members) {
  sort(Members);
  Candidate Tried{{Window, std::move(Members), Allowed}};
  const Obstacle Why = Tried.analyze();
  if (Why == Obstacle::None)
    Open = std::move(Tried);
  return Why;
}

bool Scheduler::takeIn(unsigned Place) {
  Places Members = Open->Stages.Members;
  Members.push_back(Place);
  return takesCompany(*Open->Stages.model()) &&
         reopen(std::move(Members)) == Obstacle::None;
}

void Scheduler::close() {
  if (!Open)
    return;
  // The box may have grown to fit these.
  while (!InFront.empty() && takeIn(InFront.back()))
    InFront.pop_back();
  // A copy is likelier to read what came before it than to feed what follows.
  while (!Waiting.empty() && Window[Waiting.front()].From &&
         Open->Stages.model()->traits().ThePattern == Pattern::For &&
         takeIn(Waiting.front()))
    Waiting.erase(Waiting.begin());
  emitTransfers(InFront);
  emit(*Open, OpenApart);
  Open.reset();
}

Obstacle Scheduler::join(unsigned Place, bool TakesTransfers) {
  Places Members = Open ? Open->Stages.Members : Places();
  Members.push_back(Place);
  Places Passing;
  for (const unsigned Each : Waiting) {
    Places With = Members;
    With.insert(With.end() - 1, Each);
    if (TakesTransfers &&
        Group{Window, With, Allowed}.form() == Obstacle::None) {
      Members = std::move(With);
      continue;
    }
    if (any_of(drop_end(Members), [&](unsigned Earlier) {
          return meet(Window[Each], Window[Earlier]);
        }))
      return Obstacle::Dependence;
    Passing.push_back(Each);
  }
  if (const Obstacle Why = reopen(std::move(Members)); Why != Obstacle::None)
    return Why;
  append_range(InFront, Passing);
  Waiting.clear();
  return Obstacle::None;
}

Obstacle Scheduler::join(unsigned Place) {
  if (!Waiting.empty() && takesCompany(*Window[Place].Bound) &&
      join(Place, true) == Obstacle::None)
    return Obstacle::None;
  return join(Place, false);
}

void Scheduler::addKernel(unsigned Place) {
  const BoundLaunch &Next = *Window[Place].Bound;
  const BoundLaunch *Before = Open ? Open->Stages.model() : nullptr;
  const Obstacle Why = Before && Before->traits().ThePattern == Pattern::For &&
                               takesCompany(*Before) && takesCompany(Next)
                           ? join(Place)
                           : Obstacle::OtherPattern;
  if (Why == Obstacle::None)
    return;
  close();
  OpenApart = Why;
  if (mayHaveVersion(Next) && join(Place) == Obstacle::None)
    return;
  emitTransfers(Waiting);
  Made.push_back({.Members = {Place}, .Apart = Why});
}

Schedule Scheduler::run() {
  for (auto [Place, Each] : enumerate(Window)) {
    if (Each.Bound)
      addKernel(Place);
    else if (Each.TheKind != Step::Forget &&
             !(Allowed.DeadStores && isDead(Window.drop_front(Place + 1),
                                            Cover::of(Each.To.addresses()))))
      Waiting.push_back(Place);
  }
  close();
  emitTransfers(Waiting);
  for (Item &Each : Made)
    // On the pool, a large team as written is no match for its version.
    Each.IsHeavy = !(Allowed.OnPool && Each.Laid.Shape.Threads > 1) &&
                   any_of(Each.Members, [&](unsigned Place) {
                     return isHeavy(Window[Place]);
                   });
  return std::move(Made);
}

bool kokkos_clang::isHeavy(const Step &Each) {
  constexpr size_t ManyBytes = 32 << 20;
  constexpr double ManyInstructions = 5e8;
  if (!Each.Bound)
    return Each.TheKind != Step::Forget && Each.To.Bytes.size() >= ManyBytes;
  const Plan &Planned = *Each.Bound->Planned;
  size_t Bytes = 0;
  for (const Reached &Target : Planned.Targets)
    Bytes += Target.Touched.hull().size();
  return Bytes >= ManyBytes ||
         Planned.Instructions * Each.Bound->Laid.Parameters.Iterations >=
             ManyInstructions;
}

Schedule kokkos_clang::makeSchedule(ArrayRef<Step> Window, Versions &Known,
                                    Techniques Allowed) {
  return Scheduler(Window, Known, Allowed).run();
}
