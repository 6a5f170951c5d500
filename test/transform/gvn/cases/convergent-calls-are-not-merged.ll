; A convergent call depends on which lanes run it, so it is not merged across a divergent branch.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK-LABEL: define {{.*}}@vote_twice(
; CHECK-COUNT-2: call i64 @llvm.amdgcn.ballot

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @vote_twice(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %everyone = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  store volatile i64 %everyone, ptr addrspace(1) %out
  %low = icmp ult i32 %lane, 8
  br i1 %low, label %few, label %exit
few:
  %some = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  store volatile i64 %some, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
