; A variable that is accessed by name alone is reached by no other pointer, and only by calls that name it.
; RUN: hone -verify-each -passes='globalopt,cgscc(function-attrs),function(gvn)' -S %s | FileCheck %s

@count = internal global i32 0
@other = internal global i32 0
@lent = internal global i32 0

declare void @unknown()

define void @writes_elsewhere(ptr captures(none) %p) {
  %q = load ptr, ptr %p
  %seen = load i32, ptr @count
  store i32 %seen, ptr %q
  store i32 2, ptr @other
  ret void
}
define void @writes() {
  store i32 2, ptr @count
  ret void
}
define void @writes_deeper() {
  call void @writes()
  ret void
}
define void @calls_out() {
  call void @unknown()
  ret void
}
define void @synchronizes() {
  fence acquire
  ret void
}
define weak void @replaceable() {
  ret void
}
define void @lends() {
  call void @writes_elsewhere(ptr @lent)
  ret void
}

; CHECK-LABEL: @past_store(
; CHECK: ret i32 1
define i32 @past_store(ptr %p) {
  store i32 1, ptr @count
  store i32 2, ptr %p
  %v = load i32, ptr @count
  ret i32 %v
}

; CHECK-LABEL: @past_call(
; CHECK: ret i32 1
define i32 @past_call(ptr %p) {
  store i32 1, ptr @count
  call void @writes_elsewhere(ptr %p)
  %v = load i32, ptr @count
  ret i32 %v
}

; CHECK-LABEL: @lent_address(
; CHECK: ret i32 %v
define i32 @lent_address(ptr %p) {
  store i32 1, ptr @lent
  store i32 2, ptr %p
  %v = load i32, ptr @lent
  ret i32 %v
}

; CHECK-LABEL: @past_writes_deeper(
; CHECK: ret i32 %v
define i32 @past_writes_deeper(ptr %p) {
  store i32 1, ptr @count
  call void @writes_deeper()
  %v = load i32, ptr @count
  ret i32 %v
}

; CHECK-LABEL: @past_calls_out(
; CHECK: ret i32 %v
define i32 @past_calls_out(ptr %p) {
  store i32 1, ptr @count
  call void @calls_out()
  %v = load i32, ptr @count
  ret i32 %v
}

; CHECK-LABEL: @past_synchronizes(
; CHECK: ret i32 %v
define i32 @past_synchronizes(ptr %p) {
  store i32 1, ptr @count
  call void @synchronizes()
  %v = load i32, ptr @count
  ret i32 %v
}

; CHECK-LABEL: @past_replaceable(
; CHECK: ret i32 %v
define i32 @past_replaceable(ptr %p) {
  store i32 1, ptr @count
  call void @replaceable()
  %v = load i32, ptr @count
  ret i32 %v
}
