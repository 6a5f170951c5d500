; RUN: hone -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s
; RUN: hone -S -passes='simple-loop-unswitch<nontrivial;threshold=1>' %s | not grep 'loop[0-9]*[1-9]:'
; RUN: hone -S -passes=simple-loop-unswitch %s | not grep 'loop[0-9]*[1-9]:'

declare void @work(i64) nounwind willreturn
declare void @meet() convergent

; CHECK-LABEL: @certain_branch_needs_no_freeze(
; CHECK: entry:
; CHECK-NEXT: br i1 %mode
; CHECK-NOT: %mode
; CHECK: {{^}}}
define void @certain_branch_needs_no_freeze(i1 %mode, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %mode, label %then, label %latch
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @part_of_an_and(
; CHECK: [[MODE:%.*]] = freeze i1 %mode
; CHECK-NEXT: br i1 [[MODE]]
; CHECK-NOT: and i1
; CHECK: {{^}}}
define void @part_of_an_and(i1 %mode, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  %both = and i1 %odd, %mode
  br i1 %both, label %then, label %latch
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @cases(
; CHECK: entry:
; CHECK-NEXT: switch i64 %mode
; CHECK-NOT: switch
; CHECK: call void @work(i64 1)
; CHECK-NOT: switch
; CHECK: {{^}}}
define void @cases(i64 %mode, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  switch i64 %mode, label %latch [ i64 1, label %one
                                   i64 2, label %many
                                   i64 3, label %many ]
one:
  call void @work(i64 %mode)
  br label %latch
many:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @convergent(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @convergent(i1 %mode, i64 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %mode, label %then, label %latch
then:
  call void @work(i64 %i)
  br label %latch
latch:
  call void @meet()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @small(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @small(i1 %mode, i64 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %mode, label %then, label %latch
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @disabled(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @disabled(i1 %mode, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %mode, label %then, label %latch
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unswitch.nontrivial.disable"}
