#include "Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr const char *PassName = "kokkos";
static constexpr const char *Verbs[] = {"reads", "may write", "writes",
                                        "atomically updates"};

static const Field &fieldOf(const KernelIR &Kernel, std::uint32_t TheRoot) {
  return Kernel.RootFields[TheRoot];
}

static StringRef nameOf(const KernelIR &Kernel, std::uint32_t TheRoot) {
  const std::string &Name = fieldOf(Kernel, TheRoot).Name;
  return Name.empty() ? StringRef("a captured pointer") : Name;
}

static std::string listAccesses(const KernelIR &Kernel) {
  SmallVector<std::string> Clauses;
  for (const Access::Kind Kind :
       {Access::Read, Access::MustWrite, Access::MayWrite, Access::Atomic}) {
    SmallSetVector<StringRef, 8> Names;
    for (const Access &Each : Kernel.Accesses)
      if (Each.TheKind == Kind &&
          Kernel.Roots[Each.TheRoot].TheKind != Root::AllArguments)
        Names.insert(nameOf(Kernel, Each.TheRoot));
    SmallVector<StringRef, 8> Sorted = Names.takeVector();
    sort(Sorted);
    if (!Sorted.empty())
      Clauses.push_back(Verbs[Kind] + (" " + join(Sorted, ", ")));
  }
  return Clauses.empty() ? "touches no View" : join(Clauses, "; ");
}

/// Remarks take their place from debug information, which may not exist.
static DiagnosticLocation locate(const SourceInfo &Info, LLVMContext &Context) {
  auto *File = DIFile::get(Context, Info.File, "");
  auto *Scope =
      DISubprogram::get(Context, File, "", "", File, 0, nullptr, 0, nullptr, 0,
                        0, DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  return DebugLoc(DILocation::get(Context, Info.Line, Info.Column, Scope));
}

void kokkos_clang::emitRemarks(const KernelIR &Kernel, const Function &Host) {
  if (Kernel.Info.IsLibrary)
    return;
  LLVMContext &Context = Host.getContext();
  const DiagnosticLocation Where = locate(Kernel.Info, Context);
  const BasicBlock *Block = &Host.getEntryBlock();
  const std::string Subject = "kernel '" + Kernel.Info.Name + "' ";

  if (Kernel.AwaitsLinking) {
    Context.diagnose(OptimizationRemark(PassName, "deferred", Where, Block)
                     << Subject << "is finished at its first launch, if "
                     << (Kernel.Detail.empty()
                             ? "what it calls through a pointer"
                             : Kernel.Detail)
                     << " was compiled by kokkos-clang++");
  } else if (Kernel.Ptx.empty()) {
    const ReasonText Why = describe(Kernel.Traits.Declined == Reason::None
                                        ? Reason::NoLibdevice
                                        : Kernel.Traits.Declined);
    const std::string Detail =
        Kernel.Detail.empty() ? "" : " (" + Kernel.Detail + ")";
    Context.diagnose(OptimizationRemarkMissed(PassName, Why.Name, Where, Block)
                     << Subject << "stays on the CPU: " << Why.Explanation
                     << Detail << " [" << Why.Name << "]");
  } else {
    Context.diagnose(OptimizationRemark(PassName, "offloaded", Where, Block)
                     << Subject << "is compiled for the GPU");
  }
  if (Kernel.Traits.Declined == Reason::None)
    Context.diagnose(
        OptimizationRemarkAnalysis(PassName, "accesses", Where, Block)
        << Subject << listAccesses(Kernel));
}

static std::string printNode(ArrayRef<Node> Nodes, std::uint32_t Which,
                             int Depth = 0) {
  const Node &N = Nodes[Which];
  // Shared operands would make the text grow exponentially.
  if (constexpr int MaxDepth = 12; Depth > MaxDepth)
    return "...";
  auto Left = [&] { return printNode(Nodes, N.Left, Depth + 1); };
  auto Binary = [&](const char *Shape) {
    return formatv(Shape, Left(), printNode(Nodes, N.Right, Depth + 1)).str();
  };
  switch (N.TheKind) {
  case Node::Unknown:
    return "?";
  case Node::Constant:
    return itostr(N.Value);
  case Node::Index:
    return "i" + itostr(N.Value);
  case Node::Argument:
    return "arg" + itostr(N.Value);
  case Node::Counter:
    return "[0.." + Left() + "]";
  case Node::Signed:
    return formatv("s{0}({1})", N.Width, Left());
  case Node::Unsigned:
    return formatv("u{0}({1})", N.Width, Left());
  case Node::Either:
    return Binary("({0} or {1})");
  case Node::Add:
    return Binary("({0} + {1})");
  case Node::Multiply:
    return Binary("{0} * {1}");
  case Node::Divide:
    return Binary("({0} / {1})");
  case Node::Remainder:
    return Binary("({0} % {1})");
  case Node::ShiftRight:
    return Binary("({0} >> {1})");
  case Node::Minimum:
    return Binary("min({0}, {1})");
  case Node::Maximum:
    return Binary("max({0}, {1})");
  }
  llvm_unreachable("every kind is handled");
}

std::string kokkos_clang::printSummary(const KernelIR &Kernel) {
  std::string Text;
  raw_string_ostream Out(Text);
  const KernelTraits &Traits = Kernel.Traits;
  Out << "kernel " << Kernel.Info.Name << "\n"
      << "arguments: " << Traits.ArgumentBytes << " bytes\nthread order:";
  for (const int D : ArrayRef(Traits.Order, Traits.Rank))
    Out << " i" << D;
  Out << "\nshows its order: " << (Traits.ShowsOrder ? "yes" : "no") << "\n";
  for (const NestedRange &Range : Kernel.Ranges)
    Out << "may spread: " << (Range.IsOverTeam ? "team" : "vector")
        << " range of " << printNode(Kernel.Nodes, Range.Length) << "\n";
  for (std::uint32_t TheRoot = 0; TheRoot < Kernel.Roots.size(); ++TheRoot) {
    const Field &Pointer = fieldOf(Kernel, TheRoot);
    Out << nameOf(Kernel, TheRoot) << ": ";
    if (Pointer.TheKind == Field::ViewData)
      Out << "View of rank " << Pointer.Rank << ", " << Pointer.Layout << "\n";
    else
      Out << "pointer\n";
    for (const Access &Each : Kernel.Accesses)
      if (Each.TheRoot == TheRoot)
        Out << "  " << Verbs[Each.TheKind] << " "
            << printNode(Kernel.Nodes, Each.Bytes) << " bytes at "
            << printNode(Kernel.Nodes, Each.Offset) << "\n";
  }
  return Text;
}
