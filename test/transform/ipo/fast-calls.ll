; RUN: hone -verify-each -passes=globalopt -S %s | FileCheck %s

; CHECK: @read = internal unnamed_addr constant
; CHECK: @compared = internal constant
@read = internal global i32 1
@compared = internal global i32 1

; CHECK: define internal fastcc void @called() unnamed_addr
define internal void @called() {
  ret void
}
; CHECK: define internal void @passed(ptr %p) {
define internal void @passed(ptr %p) {
  ret void
}
; CHECK: define internal void @variadic(...) unnamed_addr
define internal void @variadic(...) {
  ret void
}
; CHECK: define internal void @jumped_to() unnamed_addr
define internal void @jumped_to() {
  ret void
}

; CHECK: define void @public() {
; CHECK-NEXT: call fastcc void @called()
; CHECK-NEXT: call void @passed(ptr @passed)
define void @public() {
  call void @called()
  call void @passed(ptr @passed)
  call void (...) @variadic()
  musttail call void @jumped_to()
  ret void
}

define i32 @variables(ptr %p) {
  %same = icmp eq ptr %p, @compared
  %v = load i32, ptr @read
  %r = select i1 %same, i32 %v, i32 0
  ret i32 %r
}
