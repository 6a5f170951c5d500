; The width comes from each function's target. A second run leaves the result alone.
; DEFINE: %{run} = hone -passes='loop-vectorize,loop-vectorize' -verify-each -S %s
; RUN: %{run} -mtriple=x86_64-linux-gnu | FileCheck %s -DLANES=4
; RUN: %{run} -mtriple=x86_64-linux-gnu -mcpu=haswell | FileCheck %s -DLANES=8
; RUN: %{run} -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512 | FileCheck %s -DLANES=8
; RUN: %{run} -mtriple=x86_64-linux-gnu -mcpu=znver4 | FileCheck %s -DLANES=16
; RUN: %{run} -mtriple=aarch64-linux-gnu | FileCheck %s -DLANES=4
; RUN: %{run} -mtriple=aarch64-linux-gnu -mattr=-neon | FileCheck %s --check-prefix=NONE
; RUN: %{run} -mtriple=x86_64-linux-gnu -mattr=-sse | FileCheck %s --check-prefix=NONE
; RUN: %{run} -mtriple=nvptx64-nvidia-cuda -force-vector-width=4 | FileCheck %s --check-prefix=NONE
; NONE-NOT: x float>

; CHECK-LABEL: @plain(
; CHECK: store <[[LANES]] x float>
; CHECK: store float
; CHECK-NOT: x float>
define void @plain(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  store float 1.0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @prefers_narrow(
; CHECK: store <4 x float>
define void @prefers_narrow(ptr %a) "prefer-vector-width"="128" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  store float 1.0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @small(
; CHECK-NOT: x float>
define void @small(ptr %a) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  store float 1.0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @kernel_code(
; CHECK-NOT: x float>
define void @kernel_code(ptr %a) noimplicitfloat {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  store float 1.0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @strict(
; CHECK-NOT: x float>
define void @strict(ptr %a) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  store float 1.0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
