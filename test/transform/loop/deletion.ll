; RUN: hone -passes='loop-deletion' -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)

; It ends and does nothing.
; CHECK-LABEL: @counted(
; CHECK-NOT: phi
define void @counted(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An odd limit is never met.
; CHECK-LABEL: @may_not_end(
; CHECK: phi
define void @may_not_end(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Here that would be undefined.
; CHECK-LABEL: @must_end(
; CHECK-NOT: phi
define void @must_end(ptr %p, i64 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Its effect is needed.
; CHECK-LABEL: @stores(
; CHECK: phi
; CHECK: store
define void @stores(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The back edge is never taken.
; CHECK-LABEL: @runs_once(
; CHECK: call void @use
; CHECK-NOT: br i1
define void @runs_once(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The loop is counted, but the cycle with two entries inside it may never end.
; CHECK-LABEL: @holds_irreducible_cycle(
; CHECK: br i1 %stay
define void @holds_irreducible_cycle(i1 %first, i1 %stay) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %first, label %left, label %right
left:
  br label %right
right:
  br i1 %stay, label %left, label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
