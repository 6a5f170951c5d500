; RUN: hone -passes='inferattrs,function(dead-allocations)' -verify-each -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin nounwind
declare i32 @personality(...)

; CHECK-LABEL: @only_written(
; CHECK-NEXT:    ret i1 false
define i1 @only_written(i64 %n) {
  %size = shl i64 %n, 2
  %p = call ptr @malloc(i64 %size)
  %failed = icmp eq ptr %p, null
  %field = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %field
  call void @free(ptr %p)
  ret i1 %failed
}

; CHECK-LABEL: @needed(
; CHECK-COUNT-3: call ptr @malloc
define void @needed(ptr %out) {
  %copied = call ptr @malloc(i64 8)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %copied, i64 8, i1 false)
  %stored = call ptr @malloc(i64 8)
  store ptr %stored, ptr %out
  %watched = call ptr @malloc(i64 8)
  store volatile i8 0, ptr %watched
  ret void
}

; CHECK-LABEL: @new_expression(
; CHECK-NOT:     @_Z
; CHECK-NOT:     landingpad
; CHECK:       {{^}}}
define void @new_expression() personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 8) builtin to label %done unwind label %pad
done:
  call void @_ZdlPv(ptr %p) builtin
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @operators_called_by_name(
; CHECK-NEXT:    call ptr @_Znwm
; CHECK-NEXT:    call void @_ZdlPv
define void @operators_called_by_name() {
  %p = call ptr @_Znwm(i64 8)
  call void @_ZdlPv(ptr %p)
  ret void
}
