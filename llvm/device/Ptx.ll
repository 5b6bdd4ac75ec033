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

; In assembly, because LLVM would test the bit twice.
define internal i32 @matchBit(i32 %byte, i32 %bit) convergent alwaysinline {
  %lanes = call i32 asm sideeffect "{ .reg .pred set; and.b32 $0, $1, $2; setp.ne.u32 set, $0, 0; vote.sync.ballot.b32 $0, set, -1; @!set not.b32 $0, $0; }", "=r,r,r"(i32 %byte, i32 %bit) convergent
  ret i32 %lanes
}

; A vote for each bit: match.any takes a step for each distinct value.
define i32 @kokkosMatchByte(i32 %byte) convergent {
entry:
  br label %loop
loop:
  %bit = phi i32 [ 1, %entry ], [ %next, %loop ]
  %before = phi i32 [ -1, %entry ], [ %lanes, %loop ]
  %alike = call i32 @matchBit(i32 %byte, i32 %bit)
  %lanes = and i32 %before, %alike
  %next = shl i32 %bit, 1
  %done = icmp eq i32 %next, 256
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %lanes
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
