; A pointer that was loaded as an integer has lost its provenance, so a load of the pointer stays.
; RUN: hone -S -passes=gvn %s | FileCheck %s
; RUN: hone -S -passes=early-cse %s | FileCheck %s

declare void @use(i64, ptr)

; CHECK-LABEL: @integer_first(
; CHECK: load i64
; CHECK: load ptr
define void @integer_first(ptr %p) {
  %bits = load i64, ptr %p, !noundef !{}
  %pointer = load ptr, ptr %p
  call void @use(i64 %bits, ptr %pointer)
  ret void
}

; CHECK-LABEL: @pointer_first(
; CHECK: load ptr
; CHECK-NEXT: ptrtoint
define void @pointer_first(ptr %p) {
  %pointer = load ptr, ptr %p, !noundef !{}
  %bits = load i64, ptr %p
  call void @use(i64 %bits, ptr %pointer)
  ret void
}
