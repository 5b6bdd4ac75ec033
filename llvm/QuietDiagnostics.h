#ifndef KOKKOS_CLANG_LLVM_QUIETDIAGNOSTICS_H
#define KOKKOS_CLANG_LLVM_QUIETDIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"

namespace kokkos_clang {

/// While it lives, LLVM's diagnostics are ours: its remarks on device code mean
/// nothing to the user, and an error only means that the CPU runs the kernel.
class QuietDiagnostics {
public:
  explicit QuietDiagnostics(llvm::LLVMContext &Context)
      : Context(Context), Clang(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
    Context.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *Info, void *Error) {
          llvm::raw_string_ostream Out(*static_cast<std::string *>(Error));
          llvm::DiagnosticPrinterRawOStream Printer(Out);
          if (Info->getSeverity() == llvm::DS_Error)
            Info->print(Printer);
        },
        &Error);
  }
  QuietDiagnostics(const QuietDiagnostics &) = delete;
  ~QuietDiagnostics() { Context.setDiagnosticHandler(std::move(Clang), true); }

  std::string Error;

private:
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::DiagnosticHandler> Clang;
};

} // namespace kokkos_clang

#endif
