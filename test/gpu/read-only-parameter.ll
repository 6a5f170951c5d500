; Other threads may write through their copies of a function's noalias parameter until they call it too. In a
; kernel that only reads the parameter, nobody does.
; RUN: hone -S -passes=gvn %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @function(
; CHECK: barrier
; CHECK-NEXT: load
define i32 @function(ptr noalias readonly %cell) convergent {
  %before = load i32, ptr %cell
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr %cell
  %change = sub i32 %after, %before
  ret i32 %change
}

; CHECK-LABEL: @kernel(
; CHECK: store i32 0
define ptx_kernel void @kernel(ptr noalias readonly %cell, ptr %out) convergent {
  %before = load i32, ptr %cell
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr %cell
  %change = sub i32 %after, %before
  store i32 %change, ptr %out
  ret void
}
