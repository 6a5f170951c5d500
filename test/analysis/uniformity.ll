; A value or block is named `same...` if it must be uniform, and `apart...` if it must be divergent.
; RUN: hone -disable-output -passes='print<uniformity>' %s 2>&1 | FileCheck %s \
; RUN:   --implicit-check-not='uniform {{.*}}apart' --implicit-check-not='divergent {{.*}}same'
; RUN: sed s/nvptx64-nvidia-cuda/x86_64-linux/ %s | hone -disable-output -passes='print<uniformity>' 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='{{^}}  divergent'
; RUN: %python %S/Inputs/uniformity.py

target triple = "nvptx64-nvidia-cuda"

declare i32 @unknown(i32)
declare i32 @tame(i32) nodivergencesource

; CHECK-LABEL: @sources:
; CHECK: %same.argument
; CHECK: %apart.tame
define ptx_kernel void @sources(i32 %same.argument, ptr addrspace(1) %global, ptr %generic, ptr addrspace(5) %private) {
  %apart.thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %apart.lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %same.block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %same.sum = add i32 %same.block, %same.argument
  %apart.sum = add i32 %same.sum, %apart.thread
  %same.first = call i32 @llvm.amdgcn.readfirstlane(i32 %apart.sum)
  %same.load = load i32, ptr addrspace(1) %global
  %apart.address = getelementptr i32, ptr addrspace(1) %global, i32 %apart.thread
  %apart.load = load i32, ptr addrspace(1) %apart.address
  %apart.generic = load i32, ptr %generic
  %apart.private = load i32, ptr addrspace(5) %private
  %apart.volatile = load volatile i32, ptr addrspace(1) %global
  %apart.atomic = atomicrmw add ptr addrspace(1) %global, i32 1 monotonic
  %apart.call = call i32 @unknown(i32 1)
  %apart.assembly = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %same.tame = call i32 @tame(i32 1)
  %apart.tame = call i32 @tame(i32 %apart.lane)
  ret void
}

; CHECK-LABEL: @no_kernel:
; CHECK: %apart
define void @no_kernel(i32 %apart) {
  ret void
}

; CHECK-LABEL: @structs:
; CHECK: %same
; CHECK: %apart
define ptx_kernel void @structs(ptr byval([2 x i32]) %read, ptr byval(i32) %written) {
  %field = getelementptr i32, ptr %read, i64 1
  %same = load i32, ptr %field
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %thread, ptr %written
  %apart = load i32, ptr %written
  ret void
}

; Threads part and meet again within each iteration.
; CHECK-LABEL: @joins:
; CHECK: branch in apart.loop
; CHECK: %same.after
define ptx_kernel void @joins(i32 %n, i1 %flag) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %apart.loop
apart.loop:
  %same.i = phi i32 [ 0, %entry ], [ %next, %same.latch ]
  %low = icmp ult i32 %thread, %same.i
  br i1 %low, label %same.few, label %same.latch
same.few:
  br i1 %flag, label %arm, label %inner
arm:
  br label %inner
inner:
  %same.inner = phi i32 [ 1, %same.few ], [ 2, %arm ]
  br label %same.latch
same.latch:
  %apart.merged = phi i32 [ 0, %apart.loop ], [ %same.inner, %inner ]
  %same.either = phi i32 [ %n, %apart.loop ], [ %n, %inner ]
  %next = add i32 %same.i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %apart.loop, label %exit
exit:
  %same.after = add i32 %next, 1
  ret void
}

; CHECK-LABEL: @divergent_exit:
; CHECK: %apart
define ptx_kernel void @divergent_exit(i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %same.i = phi i32 [ 0, %entry ], [ %same.next, %loop ]
  %same.next = add i32 %same.i, 1
  %more = icmp ult i32 %same.next, %thread
  br i1 %more, label %loop, label %exit
exit:
  %apart.closed = phi i32 [ %same.i, %loop ]
  %apart.direct = add i32 %same.next, 1
  %same.unrelated = add i32 %n, 1
  ret void
}

; CHECK-LABEL: @irreducible:
; CHECK: %apart.after
define ptx_kernel void @irreducible(i1 %flag, ptr addrspace(1) %p) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %left, label %right
left:
  %apart.left = phi i32 [ 0, %entry ], [ 1, %right ]
  br label %right
right:
  %apart.right = phi i32 [ 2, %entry ], [ 3, %left ]
  %loaded = load i32, ptr addrspace(1) %p
  br i1 %flag, label %left, label %exit
exit:
  %apart.after = add i32 %loaded, 1
  ret void
}

; CHECK-LABEL: @irreducible_but_together:
; CHECK: %same
define ptx_kernel void @irreducible_but_together(i1 %flag, i1 %again) {
entry:
  br i1 %flag, label %left, label %right
left:
  %same = phi i32 [ 0, %entry ], [ 1, %right ]
  br label %right
right:
  br i1 %again, label %left, label %exit
exit:
  ret void
}
