; RUN: hone -S -verify-each -passes=nvvm-reflect %s | FileCheck %s
; RUN: hone -S -O1 %s | FileCheck %s
; RUN: sed s/nvptx64-nvidia-cuda/x86_64-linux/ %s | hone -S -passes=nvvm-reflect | FileCheck %s --check-prefix=CPU
; CPU-COUNT-6: call i32 @{{.*}}reflect

target triple = "nvptx64-nvidia-cuda"

@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
@arch = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
@other = private constant [6 x i8] c"OTHER\00"

declare i32 @__nvvm_reflect(ptr)
declare void @old_card()

; CHECK-LABEL: @flushes(
; CHECK-NEXT: ret i32 1
define i32 @flushes() {
  %answer = call i32 @__nvvm_reflect(ptr @ftz)
  ret i32 %answer
}

; CHECK-LABEL: @card(
; CHECK-NEXT: ret i32 900
define i32 @card() "target-cpu"="sm_90a" {
  %answer = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(4) @arch to ptr))
  ret i32 %answer
}

; CHECK-LABEL: @branch_for_another_card(
; CHECK-NOT: call
; CHECK: ret void
define void @branch_for_another_card() "target-cpu"="sm_80" {
  %name = addrspacecast ptr addrspace(4) @arch to ptr
  %answer = call i32 @__nvvm_reflect(ptr %name)
  %old = icmp ult i32 %answer, 700
  br i1 %old, label %fallback, label %done
fallback:
  call void @old_card()
  br label %done
done:
  ret void
}

; CHECK-LABEL: @unknown_name(
; CHECK-NEXT: ret i32 0
define i32 @unknown_name() {
  %answer = call i32 @__nvvm_reflect(ptr @other)
  ret i32 %answer
}

; CHECK-LABEL: @unknown_card(
; CHECK-NEXT: call i32 @__nvvm_reflect
define i32 @unknown_card() {
  %answer = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(4) @arch to ptr))
  ret i32 %answer
}

; CHECK-LABEL: @unknown_question(
; CHECK-NEXT: call i32 @__nvvm_reflect
define i32 @unknown_question(ptr %name) {
  %answer = call i32 @__nvvm_reflect(ptr %name)
  ret i32 %answer
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
