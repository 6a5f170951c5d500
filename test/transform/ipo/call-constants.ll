; RUN: hone -passes=ipsccp -verify-each -S %s | FileCheck %s

@record = global i64 0
@pointer = global ptr @address_taken
declare void @use(...)

; CHECK-LABEL: define internal void @deeper(
; CHECK-NEXT:    @use(i32 1)
define internal void @deeper(i32 %x) {
  call void (...) @use(i32 %x)
  call void @deeper(i32 %x)
  ret void
}

; CHECK-LABEL: define internal void @callee(
; CHECK-NEXT:    @use(i32 1, i32 %differs, i32 3, ptr %copy)
define internal void @callee(i32 %same, i32 %differs, i32 %sometimes, ptr byval(i64) %copy) {
  call void (...) @use(i32 %same, i32 %differs, i32 %sometimes, ptr %copy)
  call void @deeper(i32 %same)
  ret void
}

; CHECK-LABEL: define internal i32 @address_taken(
; CHECK-NEXT:    ret i32 %x
define internal i32 @address_taken(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @exported(
; CHECK-NEXT:    @use(i32 %x)
define i32 @exported(i32 %x) {
  call void (...) @use(i32 %x)
  ret i32 7
}

; CHECK-LABEL: define internal void @touches_only_arguments(
; CHECK-NEXT:    store i64 0, ptr %p
define internal void @touches_only_arguments(ptr %p) memory(argmem: write) {
  store i64 0, ptr %p
  ret void
}

define linkonce_odr i32 @inexact() {
  ret i32 8
}

; CHECK-LABEL: define void @caller(
; CHECK:         %seven = call i32 @exported(i32 1)
; CHECK:         @use(i32 7, i32 %eight)
define void @caller() {
  call void @callee(i32 1, i32 1, i32 poison, ptr byval(i64) @record)
  call void @callee(i32 1, i32 2, i32 3, ptr byval(i64) @record)
  call void @touches_only_arguments(ptr @record)
  call i32 @address_taken(i32 1)
  %seven = call i32 @exported(i32 1)
  %eight = call i32 @inexact()
  call void (...) @use(i32 %seven, i32 %eight)
  ret void
}
