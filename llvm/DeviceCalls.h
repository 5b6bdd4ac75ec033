// The calls that a kernel makes to the device library. Most come from
// kokkos/KokkosClang/Device.h, which says what each means.

#ifndef KOKKOS_CLANG_LLVM_DEVICECALLS_H
#define KOKKOS_CLANG_LLVM_DEVICECALLS_H

#include "KernelIR.h"

#include "llvm/IR/IRBuilder.h"

namespace kokkos_clang {

enum class DeviceCall : std::uint8_t {
  None,
  Thread,
  TeamRank,
  LaneBits,
  Place,
  Sync,
  Shuffle,
  Slots,
  Scratch,
  Begin,
  OuterBits,
  PartBits,
  TakesPart,
  Index,
  Accumulator,
  End,
  TryLock,
  Unlock,
  /// Stands where a call through a pointer has none of the known targets.
  Callee,
  /// Stands where recursion has filled its stack.
  Overflow,
};

/// What \p V is, if it is one of those functions or a call of one.
DeviceCall deviceCallOf(const llvm::Value &V);

/// Declares the function for DeviceCall::Callee.
llvm::FunctionCallee unknownCallee(llvm::Module &M);

/// Declares the function for DeviceCall::Overflow, which does not return.
llvm::FunctionCallee stackOverflow(llvm::Module &M);

/// Tells LLVM how those functions behave, and puts ours in place of desul's
/// locks.
void declareDeviceCalls(llvm::Module &M);

/// The address of the Context among the kernel's arguments.
llvm::Value *contextOf(KernelIR &Kernel, llvm::IRBuilder<> &Builder);

/// Calls a function of llvm/device with the Context and then \p Operands.
llvm::CallInst *callLibrary(KernelIR &Kernel, llvm::IRBuilder<> &Builder,
                            llvm::StringRef Name, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Operands);

/// Sends the calls that are left to the device library.
void lowerDeviceCalls(KernelIR &Kernel);

} // namespace kokkos_clang

#endif
