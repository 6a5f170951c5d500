; RUN: hone -passes='indvars' -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)

; The counter and its test become wide.
; CHECK-LABEL: @widened(
; CHECK: phi i64
; CHECK-NOT: {{sext|trunc}}
; CHECK: icmp ne i64
define void @widened(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  call void @use(i64 %x)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; This one may wrap, so its extension is no counter.
; CHECK-LABEL: @may_wrap(
; CHECK: phi i32
; CHECK-NEXT: sext
define void @may_wrap(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  call void @use(i64 %x)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The trip count shows that it does not wrap.
; CHECK-LABEL: @unsigned(
; CHECK: phi i64
; CHECK-NOT: zext
; CHECK: ret
define void @unsigned(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = zext i32 %i to i64
  call void @use(i64 %x)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A sum of second order has a closed form.
; CHECK-LABEL: @sum(
; CHECK: ret i64 4950
define i64 @sum(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %total = add i64 %sum, %i
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}

; After one iteration the step has not been added, so it may be poison.
; CHECK-LABEL: @step_not_taken(
; CHECK: freeze i64 %step
define i64 @step_not_taken(i64 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %total = add i64 %sum, %step
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %sum
}

; The first compare always holds, and the second does not.
; CHECK-LABEL: @decided(
; CHECK: select i1 true
; CHECK: icmp ult i64 %i, 99
define void @decided(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = icmp ult i64 %i, 100
  %x = select i1 %a, i64 %n, i64 1
  %b = icmp ult i64 %i, 99
  %y = select i1 %b, i64 %x, i64 2
  call void @use(i64 %y)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A rising counter that is not too low at first never is.
; CHECK-LABEL: @first_test_decides(
; CHECK: icmp slt i64 %from, %n
; CHECK: loop:
define void @first_test_decides(i64 %from, i64 %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %body ]
  %low = icmp slt i64 %i, %n
  br i1 %low, label %exit, label %body
body:
  call void @use(i64 %i)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
