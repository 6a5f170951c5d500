; An intrinsic is what its name says, whatever calling convention the call has.
; RUN: hone -O2 -S %s | FileCheck %s

define internal void @variadic(ptr %list, ...) {
  call coldcc void @llvm.va_start(ptr %list)
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call {{.*}}@variadic(
define void @caller(ptr %list) {
  call void (ptr, ...) @variadic(ptr %list, i32 1)
  ret void
}
