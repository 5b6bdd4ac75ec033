#ifndef KOKKOS_CLANG_LLVM_REPORT_H
#define KOKKOS_CLANG_LLVM_REPORT_H

#include "KernelIR.h"

namespace kokkos_clang {

/// Tells -Rpass=kokkos and its kin what became of a kernel in \p Host.
void emitRemarks(const KernelIR &Kernel, const llvm::Function &Host);

/// The access summary in full, for people and tests.
std::string printSummary(const KernelIR &Kernel);

} // namespace kokkos_clang

#endif
