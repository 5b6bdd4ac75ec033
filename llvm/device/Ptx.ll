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

define i32 @kokkosBlockSize() {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %size
}

define i32 @kokkosBlockCount() {
  %count = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  ret i32 %count
}

define ptr @kokkosSharedMemory() {
  ret ptr addrspacecast (ptr addrspace(3) @kokkos_shared to ptr)
}

define void @kokkosSyncBlock() convergent {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define void @kokkosSyncLanes(i32 %lanes) convergent {
  call void @llvm.nvvm.bar.warp.sync(i32 %lanes)
  ret void
}

define i32 @kokkosShuffle(i32 %lanes, i32 %word, i32 %from) convergent {
  %got = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %word, i32 %from, i32 31)
  ret i32 %got
}

define i32 @kokkosBallot(i32 %lanes, i1 zeroext %vote) convergent {
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %lanes, i1 %vote)
  ret i32 %votes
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
