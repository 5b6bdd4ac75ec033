#include "runtime/Job.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <random>
#include <unistd.h>

using namespace llvm;
using namespace kokkos_clang;

static std::optional<unsigned> numberIn(const char *Variable) {
  unsigned Number = 0;
  if (StringRef(std::getenv(Variable)).trim().getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

std::optional<unsigned> kokkos_clang::rankInJob() {
  for (const auto [Rank, Size] :
       {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}})
    if (const auto Count = numberIn(Size))
      return Count > 1U ? numberIn(Rank) : std::nullopt;
  return std::nullopt;
}

static unsigned rankOnNode() {
  for (const char *Variable :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
        "MPI_LOCALRANKID", "SLURM_LOCALID", "PMI_LOCAL_RANK"})
    if (const auto Rank = numberIn(Variable))
      return *Rank;
  return 0;
}

static std::string contentsOf(const Twine &Path) {
  const auto File = MemoryBuffer::getFileAsStream(Path);
  return File ? (*File)->getBuffer().str() : "";
}

/// Other tracers, such as strace and profilers, do not stop at a signal.
bool kokkos_clang::isUnderDebugger() {
  const std::string Status = contentsOf("/proc/self/status");
  const StringRef Tracer =
      StringRef(Status).split("TracerPid:").second.split('\n').first.trim();
  if (Tracer == "0")
    return false;
  const std::string Name = contentsOf("/proc/" + Tracer + "/comm");
  return StringRef(Name).contains("gdb") || StringRef(Name).contains("lldb");
}

Expected<int> GpuChoice::among(int Count) const {
  auto Visible = to_vector(seq(Count));
  if (const StringRef List = std::getenv("KOKKOS_VISIBLE_DEVICES");
      !List.trim().empty()) {
    Visible.clear();
    for (const StringRef Word : split(List, ','))
      if (int &Number = Visible.emplace_back();
          Word.trim().getAsInteger(10, Number) || Number < 0 || Number >= Count)
        return createStringError(
            formatv("KOKKOS_VISIBLE_DEVICES names '{0}', and the GPUs are "
                    "numbered 0 to {1}",
                    Word.trim(), Count - 1));
  }
  if (std::max(Id, 0) >= std::ssize(Visible))
    return createStringError(formatv(
        "the Kokkos device id is {0}, and the number of visible GPUs is {1}",
        std::max(Id, 0), Visible.size()));
  if (Id >= 0)
    return Visible[Id];
  return Visible[(IsRandom ? std::mt19937(getpid())() : rankOnNode()) %
                 Visible.size()];
}
