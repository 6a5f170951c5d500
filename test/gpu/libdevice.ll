; A function in the manner of libdevice is inlined, with only the branch that counts. Its attributes spell out
; what its callers leave unsaid.
; RUN: hone -S -O2 -verify-each %s | FileCheck %s --implicit-check-not='call {{.*}}@'
; CHECK: call float @llvm.nvvm.sqrt.rn.f(

target triple = "nvptx64-nvidia-cuda"

@question = private constant [11 x i8] c"__CUDA_FTZ\00"

declare i32 @__nvvm_reflect(ptr) convergent

define internal float @root(float %x) alwaysinline convergent "use-soft-float"="false" {
  %answer = call i32 @__nvvm_reflect(ptr @question)
  %flushes = icmp ne i32 %answer, 0
  br i1 %flushes, label %flush, label %keep
flush:
  %flushed = call float @llvm.nvvm.sqrt.rn.ftz.f(float %x)
  ret float %flushed
keep:
  %kept = call float @llvm.nvvm.sqrt.rn.f(float %x)
  ret float %kept
}

define float @user(float %x) {
  %y = call float @root(float %x)
  ret float %y
}
