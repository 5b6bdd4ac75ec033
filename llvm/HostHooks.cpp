// A file with no Kokkos in it can still hold the program's timer or its output
// routine, so every file gets the hooks. They are weak: such a file links and
// runs without the runtime.

#include "HostHooks.h"

#include "kokkos/KokkosClang/Runtime.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace kokkos_clang;

static constexpr StringLiteral Clocks[] = {
    "_ZNSt6chrono3_V212steady_clock3nowEv",
    "_ZNSt6chrono3_V212system_clock3nowEv",
    "_ZNSt3__16chrono12steady_clock3nowEv",
    "_ZNSt3__16chrono12system_clock3nowEv",
    "MPI_Wtime",
    "clock",
    "clock_gettime",
    "getrusage",
    "gettimeofday",
    "llvm.readcyclecounter",
    "llvm.readsteadycounter",
    "llvm.x86.rdtsc",
    "llvm.x86.rdtscp",
    "omp_get_wtime",
    "time",
    "times",
    "timespec_get"};

static constexpr StringLiteral WrappedByRuntime[] = {
#define IO_FUNCTION(Result, Name, Parameters, Arguments, Buffers) #Name,
#include "common/IOFunctions.def"
#define MPI_FUNCTION(Name, Statement) "MPI_" #Name,
#include "common/MpiFunctions.def"
};

/// Whether \p Call allocates what may be a large array.
static bool allocatesArray(const CallBase &Call) {
  const StringRef Name = Call.getCalledFunction()->getName();
  if (!is_contained({"malloc", "calloc", "aligned_alloc", "_Znwm", "_Znam",
                     "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t"},
                    Name))
    return false;
  const auto *Bytes = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  return !Bytes || Bytes->uge(MinHeapArrayBytes) || Name == "calloc" ||
         Name == "aligned_alloc";
}

static Function *declareWeak(Module &Host, const Twine &Name,
                             FunctionType *Type) {
  if (Function *Known = Host.getFunction(Name.str()))
    return Known;
  return Function::Create(Type, GlobalValue::ExternalWeakLinkage, Name, Host);
}

void kokkos_clang::callHookBefore(Instruction &Call, StringRef Name,
                                  ArrayRef<Value *> Arguments) {
  IRBuilder<> Builder(&Call);
  const SmallVector<Type *> Types(Arguments.size(), Builder.getPtrTy());
  Function *Hook =
      declareWeak(*Call.getModule(), Name,
                  FunctionType::get(Builder.getVoidTy(), Types, false));
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNull(Hook), Call.getIterator(), false));
  Builder.CreateCall(Hook, Arguments)->setDoesNotThrow();
}

static bool mayBeInView(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == 0 &&
         !isa<AllocaInst, Constant>(getUnderlyingObject(V));
}

/// Standing in front of libc is not enough: in a module loaded with dlopen, its
/// own definition would win.
static void callWrapperInstead(CallBase &Call) {
  Function *Plain = Call.getCalledFunction();
  Function *Wrapper =
      declareWeak(*Call.getModule(), "kokkosClang_" + Plain->getName(),
                  Plain->getFunctionType());
  IRBuilder<> Builder(&Call);
  Call.setCalledOperand(
      Builder.CreateSelect(Builder.CreateIsNotNull(Wrapper), Wrapper, Plain));
}

/// C++ functions and the C library's string and formatting functions reach
/// their operands themselves, which faults, or through the wrapped calls.
static bool mayPassToKernel(const Function &Callee,
                            const TargetLibraryInfo &Library) {
  LibFunc Known{};
  const StringRef Name = Callee.getName();
  return !Callee.isIntrinsic() && !Library.getLibFunc(Callee, Known) &&
         !Name.starts_with("_") && !Name.starts_with("kokkosClang") &&
         !Name.starts_with("pthread_") && !Name.starts_with("omp_");
}

/// What optimisation has left only in our tables need not be defined anywhere.
static void weakenUnused(Module &Host) {
  auto IsTable = [](const User *U) {
    return isa<ConstantArray>(U) && all_of(U->users(), [](const User *Holder) {
             return Holder->getName().starts_with("kokkos.globals");
           });
  };
  for (GlobalObject &Object : Host.global_objects())
    if (Object.isDeclaration() && !Object.use_empty() &&
        all_of(Object.users(), IsTable))
      Object.setLinkage(GlobalValue::ExternalWeakLinkage);
}

PreservedAnalyses HostHooksPass::run(Module &Host,
                                     ModuleAnalysisManager &Analyses) {
  auto &Functions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(Host).getManager();
  weakenUnused(Host);
  SmallVector<CallBase *> Calls;
  for (Function &Callee : Host)
    if (Callee.isDeclarationForLinker())
      for (User *U : Callee.users())
        if (auto *Call = dyn_cast<CallBase>(U))
          if (Call->getCalledFunction() == &Callee)
            Calls.push_back(Call);

  for (CallBase *Call : Calls) {
    const Function &Callee = *Call->getCalledFunction();
    if (is_contained(Clocks, Callee.getName())) {
      callHookBefore(*Call, "kokkosClangBeforeClock");
    } else if (is_contained(WrappedByRuntime, Callee.getName()) ||
               allocatesArray(*Call)) {
      if (Callee.getName().starts_with("MPI_"))
        callHookBefore(*Call, "kokkosClangBeforeMpi", Call->getCalledOperand());
      callWrapperInstead(*Call);
    } else if (mayPassToKernel(Callee,
                               Functions.getResult<TargetLibraryAnalysis>(
                                   *Call->getFunction()))) {
      for (Value *Argument : Call->args())
        if (mayBeInView(Argument))
          callHookBefore(*Call, "kokkosClangExpose", Argument);
    }
  }
  return PreservedAnalyses::none();
}
