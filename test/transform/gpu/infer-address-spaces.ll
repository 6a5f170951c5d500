; RUN: hone -S -verify-each -passes=infer-address-spaces %s | FileCheck %s
; RUN: hone -S -verify-each -passes=infer-address-spaces,gvn %s | FileCheck %s --check-prefix=GVN
; RUN: hone -passes=infer-address-spaces %s | llc -mcpu=gfx90a -o /dev/null

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [64 x i32] undef

; CHECK-LABEL: @constant_cast(
; CHECK-NEXT: [[I:%.*]] = trunc i64 %i to i32
; CHECK-NEXT: %p = getelementptr inbounds [4 x i8], ptr addrspace(3) getelementptr {{.*}}@tile, i32 8), i32 [[I]]
; CHECK-NEXT: store i32 1, ptr addrspace(3) %p
; CHECK-NEXT: %q = getelementptr i8, ptr addrspace(3) %p, i32 4
define amdgpu_kernel void @constant_cast(i64 %i) {
  %p = getelementptr inbounds i32, ptr getelementptr inbounds (i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 2), i64 %i
  store i32 1, ptr %p
  %q = getelementptr nuw i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}

; CHECK-LABEL: @from_host(
; CHECK: load i32, ptr addrspace(1)
; CHECK: store i32 %v, ptr addrspace(1)
define amdgpu_kernel void @from_host(ptr %in, ptr addrspace(4) byref(ptr) %struct) {
  %out = load ptr, ptr addrspace(4) %struct
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @not_from_host(
; CHECK-NOT: addrspacecast
; CHECK: ret void
define void @not_from_host(ptr %in, ptr addrspace(1) %table) {
  %out = load ptr, ptr addrspace(1) %table
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @advancing_pointer(
; CHECK-NOT: ptr %
; CHECK: %p = phi ptr addrspace(3)
; CHECK-NOT: ptr %
; CHECK: icmp ult ptr addrspace(3) %next, %end
define amdgpu_kernel void @advancing_pointer(i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %n
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Below the first shared address, the narrow twin would wrap.
; CHECK-LABEL: @compared_outside_the_object(
; CHECK: icmp ult ptr %p, addrspacecast
define amdgpu_kernel void @compared_outside_the_object(i64 %i) {
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %below = icmp ult ptr %p, addrspacecast (ptr addrspace(3) @tile to ptr)
  store i1 %below, ptr addrspace(3) @tile
  ret void
}

; CHECK-LABEL: @merges(
; CHECK: store i32 1, ptr %either
; CHECK: store i32 2, ptr addrspace(1)
; CHECK: store i32 3, ptr %nullable
; CHECK: store i32 4, ptr %vague
define void @merges(ptr addrspace(1) %a, ptr addrspace(3) %b, i1 %c, i64 %i) {
  %global = addrspacecast ptr addrspace(1) %a to ptr
  %shared = addrspacecast ptr addrspace(3) %b to ptr
  %either = select i1 %c, ptr %global, ptr %shared
  store i32 1, ptr %either
  %unset = select i1 %c, ptr %global, ptr undef
  store i32 2, ptr %unset
  %nullable = select i1 %c, ptr %shared, ptr null
  store i32 3, ptr %nullable
  %nowhere = getelementptr i8, ptr undef, i64 %i
  %vague = select i1 %c, ptr %global, ptr %nowhere
  store i32 4, ptr %vague
  ret void
}

; CHECK-LABEL: @pointer_as_data(
; CHECK: store ptr [[GENERIC:%[^,]*]], ptr addrspace(3)
; CHECK: atomicrmw xchg ptr addrspace(3) {{.*}}, ptr [[GENERIC]]
; CHECK: ret ptr [[GENERIC]]
define ptr @pointer_as_data(ptr addrspace(3) %a) {
  %cast = addrspacecast ptr addrspace(3) %a to ptr
  %p = getelementptr i8, ptr %cast, i64 8
  store ptr %p, ptr %p
  %old = atomicrmw xchg ptr %p, ptr %p monotonic
  ret ptr %p
}

; CHECK-LABEL: @private_and_constant(
; CHECK: call void @llvm.memcpy.p5.p4.
; CHECK: load volatile i32, ptr %private
; CHECK: store i32 %v, ptr %constant
define void @private_and_constant(ptr addrspace(4) %a) {
  %slot = alloca [4 x i32], addrspace(5)
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %constant = addrspacecast ptr addrspace(4) %a to ptr
  call void @llvm.memcpy(ptr %private, ptr %constant, i64 16, i1 false)
  %v = load volatile i32, ptr %private
  store i32 %v, ptr %constant
  ret void
}

; GVN-LABEL: @shared_and_global_are_apart(
; GVN: ret i32 1
define i32 @shared_and_global_are_apart(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(3) %b
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; GVN-LABEL: @generic_may_be_global(
; GVN: ret i32 %v
define i32 @generic_may_be_global(ptr addrspace(1) %a, ptr %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr %b
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}
