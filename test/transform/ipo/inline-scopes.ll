; Noalias parameters survive inlining as scopes, and claim no more than the parameters did.
; RUN: hone -passes=always-inline,gvn -verify-each -S %s | FileCheck %s

@shared = external global ptr

define internal i32 @write_both(ptr noalias %p, ptr %q) alwaysinline {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %again = load i32, ptr %p
  ret i32 %again
}

; CHECK-LABEL: @apart(
; CHECK:         call void @llvm.experimental.noalias.scope.decl(
; CHECK:         ret i32 1
define i32 @apart(ptr %p, ptr %q) {
  %r = call i32 @write_both(ptr %p, ptr %q)
  ret i32 %r
}

; The promise holds within one call, not from one call to the next.
; CHECK-LABEL: @two_calls(
; CHECK:         %last = load i32, ptr %a
; CHECK-NEXT:    ret i32 %last
define i32 @two_calls(ptr %a, ptr %b, ptr %c, ptr %d) {
  call i32 @write_both(ptr %a, ptr %b)
  call i32 @write_both(ptr %c, ptr %d)
  %last = load i32, ptr %a
  ret i32 %last
}

define internal i32 @through_copy(ptr noalias %p, ptr %where) alwaysinline {
  store ptr %p, ptr @shared
  store i32 1, ptr %p
  %copy = load ptr, ptr %where
  store i32 2, ptr %copy
  %again = load i32, ptr %p
  ret i32 %again
}

; CHECK-LABEL: @escaped(
; CHECK:         ret i32 %again
define i32 @escaped(ptr %p, ptr %where) {
  %r = call i32 @through_copy(ptr %p, ptr %where)
  ret i32 %r
}

define internal i32 @escapes_later(ptr noalias %p, ptr %where, i1 %more) alwaysinline {
  br label %loop
loop:
  store i32 1, ptr %p
  %copy = load ptr, ptr %where
  store i32 2, ptr %copy
  %again = load i32, ptr %p
  store ptr %p, ptr @shared
  br i1 %more, label %loop, label %done
done:
  ret i32 %again
}

; CHECK-LABEL: @escaped_in_an_earlier_iteration(
; CHECK:         ret i32 %again
define i32 @escaped_in_an_earlier_iteration(ptr %p, ptr %where, i1 %more) {
  %r = call i32 @escapes_later(ptr %p, ptr %where, i1 %more)
  ret i32 %r
}

define internal i32 @through_either(ptr noalias %p, ptr %q, i1 %c) alwaysinline {
  store i32 1, ptr %p
  %either = select i1 %c, ptr %p, ptr %q
  store i32 2, ptr %either
  %again = load i32, ptr %p
  ret i32 %again
}

; CHECK-LABEL: @selected(
; CHECK:         ret i32 %again
define i32 @selected(ptr %p, ptr %q, i1 %c) {
  %r = call i32 @through_either(ptr %p, ptr %q, i1 %c)
  ret i32 %r
}

define internal void @clear(ptr %p) alwaysinline {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @scopes_of_the_call(
; CHECK:         ret i32 5
define i32 @scopes_of_the_call(ptr %p, ptr %q) {
  store i32 5, ptr %p, !alias.scope !0
  call void @clear(ptr %q), !noalias !0
  %again = load i32, ptr %p, !alias.scope !0
  ret i32 %again
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
