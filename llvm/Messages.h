#ifndef KOKKOS_CLANG_LLVM_MESSAGES_H
#define KOKKOS_CLANG_LLVM_MESSAGES_H

#include "KernelIR.h"

#include "llvm/IR/InstrTypes.h"

namespace kokkos_clang {

/// Whether \p Call prints or aborts in a way that the device can pass on to the
/// host. Each pointer that it takes is a string.
bool isMessage(const llvm::CallBase &Call);

/// Whether it might be, once its format is known.
bool maySendMessage(const llvm::CallBase &Call);

/// Whether \p I is such a call, and returns.
bool prints(const llvm::Instruction &I);

/// Sends each such call's arguments to the mailbox instead.
void lowerMessages(KernelIR &Kernel);

} // namespace kokkos_clang

#endif
