; RUN: hone -verify-each -passes=deadargelim -S %s | FileCheck %s

declare void @use(i32)
@slot = global ptr @escapes

; CHECK-LABEL: define void @ignores(ptr %p, i32 noundef %x)
define void @ignores(ptr noundef dereferenceable(4) %p, i32 noundef %x) {
  call void @use(i32 %x)
  ret void
}

; CHECK-LABEL: define internal void @unheard(i32 noundef %n)
; CHECK: call void @unheard(i32 %n)
; CHECK: ret void
define internal noundef i32 @unheard(i32 noundef returned %x, i32 noundef %n) {
  call void @use(i32 %n)
  call noundef i32 @unheard(i32 noundef %x, i32 noundef %n)
  ret i32 %x
}

; CHECK-LABEL: define internal i32 @escapes(
; CHECK: ret i32 1
define internal i32 @escapes() {
  ret i32 1
}

; Another copy may read it, and a byval argument is copied by the call.
define linkonce_odr void @replaceable(i32 %x) {
  ret void
}
define void @copies(ptr byval(i32) %p) {
  ret void
}

; CHECK-LABEL: define internal i32 @tail(
; CHECK: ret i32 2
define internal i32 @tail() {
  ret i32 2
}
define i32 @jumps() {
  %r = musttail call i32 @tail()
  ret i32 %r
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call void @ignores(ptr poison, i32 %x)
; CHECK-NEXT: call void @unheard(i32 %x)
; CHECK-NEXT: call i32 @escapes()
; CHECK-NEXT: call void @replaceable(i32 %x)
; CHECK-NEXT: call void @copies(ptr byval(i32) %p)
define void @caller(ptr %p, i32 %x) {
  call void @ignores(ptr noundef dereferenceable(4) %p, i32 %x)
  %y = mul i32 %x, %x
  call noundef i32 @unheard(i32 noundef %y, i32 %x)
  call i32 @escapes()
  call void @replaceable(i32 %x)
  call void @copies(ptr byval(i32) %p)
  ret void
}
