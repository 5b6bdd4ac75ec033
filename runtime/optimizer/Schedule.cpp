// Goes through a window once, and keeps each kernel with the one before it
// where it may. Fills and copies wait for the next kernel: they join it, or go
// in front of its group if they have nothing to do with that.

#include "runtime/optimizer/Schedule.h"

#include "runtime/optimizer/Flow.h"
#include "runtime/optimizer/Gaps.h"
#include "runtime/optimizer/Recipes.h"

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

static Obstacle analyze(const Group &Stages, Routing &Into) {
  constexpr size_t MaxStages = 12;
  constexpr size_t MaxTouches = 256;
  if (Stages.Members.size() > MaxStages ||
      (Stages.Members.size() > 1 && Stages.Touches.size() > MaxTouches) ||
      sizeof(Grid) + argumentBytes(Stages) > MaxParameterBytes)
    return Obstacle::TooLarge;
  // A scan has its total while other blocks are still at work.
  if (const BoundLaunch *Last = Stages.model();
      Last && Last->ResultView && Stages.Members.size() > 1 &&
      Stages.touches(Last->ResultView.addresses()))
    return Obstacle::Dependence;
  const Obstacle Why = findAreas(Stages, Into);
  return Why == Obstacle::None ? followValues(Stages, Into) : Why;
}

namespace {

class Scheduler {
public:
  Scheduler(ArrayRef<Step> Window, Versions &Known)
      : Window(Window), Known(Known) {}

  Schedule run();

private:
  void addKernel(unsigned Place);
  Obstacle join(const Group &Before, unsigned Place);
  Obstacle join(Group Trial, unsigned Place, bool TakesTransfers);
  bool adopt(Group Trial);
  void close();
  void emit(const Group &Stages, const Routing &Routed, Obstacle Apart);
  void emitTransfer(unsigned Place);
  bool emitExchange(unsigned Place);

  ArrayRef<Step> Window;
  Versions &Known;
  Schedule Made;
  std::optional<Group> Open;
  Routing OpenRouting;
  Obstacle OpenApart = Obstacle::None;
  SmallVector<unsigned> Waiting;
};

} // namespace

void Scheduler::emit(const Group &Stages, const Routing &Routed,
                     Obstacle Apart) {
  Item &New =
      Made.emplace_back(Item{.Members = Stages.Members, .Apart = Apart});
  const BoundLaunch *Model = Stages.model();
  New.Optimized = Known.find(writeRecipe(Stages, Routed, New),
                             Model ? Model->Call.Code->State : nullptr);
}

bool Scheduler::emitExchange(unsigned Place) {
  const Step &Copy = Window[Place];
  auto IsWhole = [](Region Part) {
    return Part && !Part.Owner->SlotBytes &&
           Part.Bytes.size() == Part.Owner->Bytes;
  };
  if (!IsWhole(Copy.From) || !IsWhole(Copy.To))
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
      New.Optimized = Known.find(writeExchange(*Carried, New), nullptr);
    return true;
  }
  return false;
}

/// A kernel of our own keeps the launches around it in one graph.
void Scheduler::emitTransfer(unsigned Place) {
  if (emitExchange(Place))
    return;
  for (const size_t Element : {16, 8, 4}) {
    Group Alone{Window, Space::line(Window[Place].To.Bytes.size() / Element),
                /*IsFixed=*/false};
    Routing Routed;
    if (Window[Place].To.Bytes.size() % Element == 0 && Alone.add(Place) &&
        analyze(Alone, Routed) == Obstacle::None)
      return emit(Alone, Routed, Obstacle::None);
  }
  Made.push_back({{Place}});
}

bool Scheduler::adopt(Group Trial) {
  Routing Routed;
  if (analyze(Trial, Routed) != Obstacle::None)
    return false;
  Open = std::move(Trial);
  OpenRouting = std::move(Routed);
  return true;
}

void Scheduler::close() {
  if (!Open)
    return;
  // A copy is likelier to read what came before it than to feed what follows.
  while (!Waiting.empty() && Window[Waiting.front()].From &&
         takesCompany(*Open->model()) &&
         Open->model()->traits().ThePattern == Pattern::For) {
    Group Trial = *Open;
    if (!Trial.add(Waiting.front()) || !adopt(std::move(Trial)))
      break;
    Waiting.erase(Waiting.begin());
  }
  emit(*Open, OpenRouting, OpenApart);
  Open.reset();
}

Obstacle Scheduler::join(Group Trial, unsigned Place, bool TakesTransfers) {
  SmallVector<unsigned> InFront;
  for (const unsigned Each : Waiting) {
    if (TakesTransfers && Trial.add(Each))
      continue;
    const Step &Transfer = Window[Each];
    if (Trial.touches(Transfer.To.addresses()) ||
        (Transfer.From && Trial.touches(Transfer.From.addresses())))
      return Obstacle::Dependence;
    InFront.push_back(Each);
  }
  Trial.add(Place);
  Routing Routed;
  if (const Obstacle Why = analyze(Trial, Routed); Why != Obstacle::None)
    return Why;
  for (const unsigned Each : InFront)
    emitTransfer(Each);
  Waiting.clear();
  Open = std::move(Trial);
  OpenRouting = std::move(Routed);
  return Obstacle::None;
}

Obstacle Scheduler::join(const Group &Before, unsigned Place) {
  if (!Waiting.empty() && takesCompany(*Window[Place].Bound) &&
      join(Before, Place, true) == Obstacle::None)
    return Obstacle::None;
  return join(Before, Place, false);
}

void Scheduler::addKernel(unsigned Place) {
  const BoundLaunch &Next = *Window[Place].Bound;
  const Space Over = Space::of(Next);
  Obstacle Why = Obstacle::OtherPattern;
  if (Open && Open->model()->traits().ThePattern == Pattern::For &&
      takesCompany(*Open->model()) && takesCompany(Next))
    Why = Open->Over.matches(Over) ? join(Group(*Open), Place)
                                   : Obstacle::OtherRange;
  if (Why == Obstacle::None)
    return;
  close();
  OpenApart = Why;
  if (mayHaveVersion(Next) &&
      join(Group{Window, Over}, Place) == Obstacle::None)
    return;
  for (const unsigned Each : std::exchange(Waiting, {}))
    emitTransfer(Each);
  Made.push_back({.Members = {Place}, .Apart = Why});
}

Schedule Scheduler::run() {
  for (auto [Place, Each] : enumerate(Window)) {
    if (Each.Bound)
      addKernel(Place);
    else if (Each.TheKind != Step::Forget &&
             !isDead(Window.drop_front(Place + 1),
                     Cover::of(Each.To.addresses())))
      Waiting.push_back(Place);
  }
  close();
  for (const unsigned Each : Waiting)
    emitTransfer(Each);
  for (Item &Each : Made)
    Each.IsHeavy = any_of(
        Each.Members, [&](unsigned Place) { return isHeavy(Window[Place]); });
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

Schedule kokkos_clang::makeSchedule(ArrayRef<Step> Window, Versions &Known) {
  return Scheduler(Window, Known).run();
}
