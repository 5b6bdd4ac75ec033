; The machine's side of Primitives.h, on an NVIDIA GPU.

target triple = "nvptx64-nvidia-cuda"

@kokkos_shared = external addrspace(3) global [0 x i8], align 64

define i32 @kokkosThread() {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %thread
}

define i32 @kokkosBlock() {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %block
}

define i32 @kokkosBlockCount() {
  %count = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  ret i32 %count
}

define ptr @kokkosSharedMemory() {
  ret ptr addrspacecast (ptr addrspace(3) @kokkos_shared to ptr)
}

define void @kokkosSyncBlock() convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define i32 @kokkosShuffleDown(i32 %word, i32 %distance) convergent {
  %got = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %word, i32 %distance, i32 31)
  ret i32 %got
}

define void @kokkosFenceDevice() {
  fence syncscope("device") acq_rel
  ret void
}

define void @kokkosFenceSystem() {
  fence acq_rel
  ret void
}

define void @kokkosPause() {
  call void @llvm.nvvm.nanosleep(i32 1000)
  ret void
}

define void @kokkosTrap() noreturn {
  call void @llvm.trap()
  unreachable
}
