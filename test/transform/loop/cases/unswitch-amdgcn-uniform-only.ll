; On amdgcn, a condition on a kernel argument is unswitched. One that depends on the thread's number directly,
; through a phi or through a loop's exit is not.
; RUN: hone -verify-each -passes='simple-loop-unswitch<nontrivial>' %s -o %t.bc
; RUN: opt -disable-output -passes='print<loops>' %t.bc 2>&1 | FileCheck %s --implicit-check-not='Loop at'
; CHECK-LABEL: 'by_argument'
; CHECK-COUNT-2: Loop at
; CHECK-LABEL: 'by_thread'
; CHECK: Loop at
; CHECK-LABEL: 'by_divergent_phi'
; CHECK: Loop at
; CHECK-LABEL: 'by_divergent_exit'
; CHECK-COUNT-2: Loop at

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @by_argument(ptr addrspace(1) %out, i32 %n, i32 %mode) {
entry:
  %flag = icmp eq i32 %mode, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  store volatile i32 %i, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define amdgpu_kernel void @by_thread(ptr addrspace(1) %out, i32 %n, i32 %mode) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %flag = icmp ult i32 %thread, %mode
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  store volatile i32 %i, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define amdgpu_kernel void @by_divergent_phi(ptr addrspace(1) %out, i32 %n, i32 %mode) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %thread, 5
  br i1 %low, label %few, label %join
few:
  br label %join
join:
  %picked = phi i32 [ 1, %few ], [ 2, %entry ]
  %flag = icmp eq i32 %picked, %mode
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  store volatile i32 %i, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define amdgpu_kernel void @by_divergent_exit(ptr addrspace(1) %out, i32 %n, i32 %mode) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  br label %scan
scan:
  %step = phi i32 [ 1, %entry ], [ %doubled, %scan ]
  %doubled = shl i32 %step, 1
  %short = icmp ult i32 %doubled, %thread
  br i1 %short, label %scan, label %after
after:
  %flag = icmp eq i32 %doubled, %mode
  br label %loop
loop:
  %i = phi i32 [ 0, %after ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  store volatile i32 %i, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
