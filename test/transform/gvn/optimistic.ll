; What is found only by assuming the best of back edges, and what must survive that assumption.
; RUN: hone -S -passes=gvn %s | FileCheck %s --check-prefixes=CHECK,TWINS
; RUN: hone -S -passes=newgvn %s | FileCheck %s --check-prefixes=CHECK,TWINS
; RUN: hone -S -passes=sccp %s | FileCheck %s --check-prefixes=CHECK,SCCP

declare i1 @again()
declare void @use(i32)

; CHECK-LABEL: @flag_never_set(
; CHECK-NOT: @use
; CHECK: ret i32 0
define i32 @flag_never_set() {
entry:
  br label %loop
loop:
  %errors = phi i32 [ 0, %entry ], [ %after, %latch ]
  %failed = icmp ne i32 %errors, 0
  br i1 %failed, label %report, label %latch
report:
  call void @use(i32 %errors)
  %more = add i32 %errors, 1
  br label %latch
latch:
  %after = phi i32 [ %more, %report ], [ %errors, %loop ]
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %after
}

; The change takes three trips to arrive.
; CHECK-LABEL: @slow_change(
; CHECK: ret i32 %c
define i32 @slow_change() {
entry:
  br label %loop
loop:
  %c = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 0, %entry ], [ %a, %loop ]
  %a = phi i32 [ 0, %entry ], [ 9, %loop ]
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %c
}

; More trips than there are rounds: all assumptions are given up, and what followed from them.
; CHECK-LABEL: @slower_than_the_rounds(
; CHECK: call void @use(i32 %l)
; CHECK: ret i32 %l
define i32 @slower_than_the_rounds() {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ 9, %latch ]
  %b = phi i32 [ 0, %entry ], [ %a, %latch ]
  %c = phi i32 [ 0, %entry ], [ %b, %latch ]
  %d = phi i32 [ 0, %entry ], [ %c, %latch ]
  %e = phi i32 [ 0, %entry ], [ %d, %latch ]
  %f = phi i32 [ 0, %entry ], [ %e, %latch ]
  %g = phi i32 [ 0, %entry ], [ %f, %latch ]
  %h = phi i32 [ 0, %entry ], [ %g, %latch ]
  %i = phi i32 [ 0, %entry ], [ %h, %latch ]
  %j = phi i32 [ 0, %entry ], [ %i, %latch ]
  %k = phi i32 [ 0, %entry ], [ %j, %latch ]
  %l = phi i32 [ 0, %entry ], [ %k, %latch ]
  %arrived = icmp ugt i32 %l, 3
  br i1 %arrived, label %report, label %latch
report:
  call void @use(i32 %l)
  br label %latch
latch:
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %l
}

; CHECK-LABEL: @exchanged_copies(
; CHECK: ret i32 %x
define i32 @exchanged_copies(i32 %x, i1 %side) {
entry:
  br i1 %side, label %left, label %right
left:
  %l = phi i32 [ %x, %entry ], [ %r, %right ]
  br label %right
right:
  %r = phi i32 [ %x, %entry ], [ %l, %left ]
  %go = call i1 @again()
  br i1 %go, label %left, label %exit
exit:
  ret i32 %r
}

; CHECK-LABEL: @nested_twins(
; TWINS: ret i32 0
; SCCP: ret i32 %gap
define i32 @nested_twins(i32 %step) {
entry:
  br label %outer
outer:
  %a = phi i32 [ 1, %entry ], [ %a2, %latch ]
  %b = phi i32 [ 1, %entry ], [ %b2, %latch ]
  br label %inner
inner:
  %a1 = phi i32 [ %a, %outer ], [ %a2, %inner ]
  %b1 = phi i32 [ %b, %outer ], [ %b2, %inner ]
  %a2 = add i32 %a1, %step
  %b2 = add i32 %step, %b1
  %stay = call i1 @again()
  br i1 %stay, label %inner, label %latch
latch:
  %go = call i1 @again()
  br i1 %go, label %outer, label %exit
exit:
  %gap = sub i32 %a2, %b2
  ret i32 %gap
}

; CHECK-LABEL: @same_start_other_step(
; CHECK: sub i32 %i, %j
define i32 @same_start_other_step() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j1, %loop ]
  %i1 = add i32 %i, 1
  %j1 = add i32 %j, 2
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  %gap = sub i32 %i, %j
  ret i32 %gap
}

; CHECK-LABEL: @runs_once(
; CHECK-NOT: phi
; CHECK: ret i32 5
define i32 @runs_once() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 5
  %go = icmp ult i32 %next, 4
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %next
}

; CHECK-LABEL: @unset_then_constant(
; CHECK: ret i32 7
define i32 @unset_then_constant() {
entry:
  br label %loop
loop:
  %v = phi i32 [ undef, %entry ], [ 7, %loop ]
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %v
}

; Undef may not become poison.
; CHECK-LABEL: @unset_or_argument(
; CHECK: ret i32 %v
define i32 @unset_or_argument(i32 %x, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %v = phi i32 [ undef, %entry ], [ %x, %set ]
  ret i32 %v
}

; CHECK-LABEL: @poison_or_later_value(
; CHECK: ret i32 %v
define i32 @poison_or_later_value(i32 %x, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  %y = mul i32 %x, %x
  br label %join
join:
  %v = phi i32 [ poison, %entry ], [ %y, %set ]
  ret i32 %v
}
