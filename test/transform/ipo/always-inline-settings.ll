; Other sanitizer or builtin settings keep a callee apart, unless it must be inlined: it may have no definition to link to.
; RUN: hone -passes=inline -S %s | FileCheck %s

define available_externally i32 @must(ptr %p) alwaysinline sanitize_address "no-builtins" {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @may(ptr %p) sanitize_address {
  %v = load i32, ptr %p
  ret i32 %v
}

define void @freestanding() "no-builtins" {
  ret void
}

; CHECK-LABEL: @unchecked(
; CHECK-NEXT: load
; CHECK-NEXT: call i32 @may(
; CHECK-NEXT: call void @freestanding(
define i32 @unchecked(ptr %p) {
  %a = call i32 @must(ptr %p)
  %b = call i32 @may(ptr %p)
  call void @freestanding()
  %sum = add i32 %a, %b
  ret i32 %sum
}
