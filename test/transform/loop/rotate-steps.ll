; A step that the header takes before its test does not become a second counter.
; RUN: hone -passes=loop-rotate -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @for_the_body(
; CHECK:         [[P:%.*]] = phi ptr
; CHECK-NEXT:    %next = getelementptr i8, ptr [[P]], i64 1
; CHECK-NEXT:    store i8 0, ptr [[P]]
define void @for_the_body(ptr %begin, ptr %end) {
entry:
  br label %header
header:
  %p = phi ptr [ %begin, %entry ], [ %next, %body ]
  %next = getelementptr i8, ptr %p, i64 1
  %done = icmp eq ptr %p, %end
  br i1 %done, label %exit, label %body
body:
  store i8 0, ptr %p
  br label %header
exit:
  ret void
}

; CHECK-LABEL: @also_for_the_exit(
; CHECK:         getelementptr i8, ptr %begin, i64 1
; CHECK:         store
; CHECK-NEXT:    getelementptr
define ptr @also_for_the_exit(ptr %begin, ptr %end) {
entry:
  br label %header
header:
  %p = phi ptr [ %begin, %entry ], [ %next, %body ]
  %next = getelementptr i8, ptr %p, i64 1
  %done = icmp eq ptr %p, %end
  br i1 %done, label %exit, label %body
body:
  store i8 0, ptr %p
  br label %header
exit:
  ret ptr %next
}
