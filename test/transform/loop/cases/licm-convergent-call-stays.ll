; A convergent call depends on which lanes run it, so it is not moved out of a loop that they leave apart.
; RUN: hone -S -verify-each -passes='gvn,loop-mssa(licm)' %s | FileCheck %s
; CHECK: {{^}}loop:
; CHECK: call i64 @llvm.amdgcn.ballot
; CHECK: br i1

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @vote_in_loop(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %remaining = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %lane
  br i1 %more, label %loop, label %exit
exit:
  store volatile i64 %remaining, ptr addrspace(1) %out
  ret void
}
