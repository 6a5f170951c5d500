; RUN: hone -passes='loop-unroll<O2>' -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)

; A small constant trip count.
; CHECK-LABEL: @full(
; CHECK-NOT: phi
; CHECK: @use(i64 0)
; CHECK-NEXT: @use(i64 1)
; CHECK-NEXT: @use(i64 2)
; CHECK-NOT: @use
define void @full(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Trying the loop out finds its count.
; CHECK-LABEL: @doubling(
; CHECK-NOT: phi
; CHECK: @use(i64 1)
; CHECK-NEXT: @use(i64 2)
; CHECK-NEXT: @use(i64 4)
; CHECK-NOT: @use
define void @doubling(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = shl i64 %i, 1
  %more = icmp ne i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It would grow.
; CHECK-LABEL: @small_code(
; CHECK: phi
; CHECK: {{call void|store}}
; CHECK-NOT: {{call void|store}}
; CHECK: ret
define void @small_code(ptr %p, i64 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A call costs more than the back edge.
; CHECK-LABEL: @calls(
; CHECK: phi
; CHECK: {{call void|store}}
; CHECK-NOT: {{call void|store}}
; CHECK: ret
define void @calls(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The original does what is left over.
; CHECK-LABEL: @runtime(
; CHECK: and i64 %n, 7
; CHECK-COUNT-9: store
; CHECK-NOT: store
define void @runtime(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 7, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Seven divides the count, so nothing is left over.
; CHECK-LABEL: @partial(
; CHECK-COUNT-7: store
; CHECK-NOT: store
define void @partial(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 7, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 7007
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Peeling settles the compare.
; CHECK-LABEL: @first_is_special(
; CHECK: @use(i64 5)
; CHECK: phi
; CHECK: select i1 false
; CHECK: ret
define void @first_is_special(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = icmp eq i64 %i, 0
  %x = select i1 %first, i64 5, i64 %n
  call void @use(i64 %x)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; #pragma nounroll
; CHECK-LABEL: @forbidden(
; CHECK: phi
; CHECK: {{call void|store}}
; CHECK-NOT: {{call void|store}}
; CHECK: ret
define void @forbidden(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 3
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; #pragma unroll 3
; CHECK-LABEL: @requested(
; CHECK: urem
; CHECK-COUNT-4: call void @use
; CHECK-NOT: call void @use
define void @requested(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; Threads could disagree on what is left over.
; CHECK-LABEL: @convergent(
; CHECK: phi
; CHECK: {{call void|store}}
; CHECK-NOT: {{call void|store}}
; CHECK: ret
define void @convergent(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i) convergent
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; Here they cannot.
; CHECK-LABEL: @convergent_full(
; CHECK-NOT: phi
; CHECK-COUNT-2: call void @use
define void @convergent_full(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i) convergent
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The store may be the last thing that the program does, and then %n is never tested.
; CHECK-LABEL: @count_may_be_poison(
; CHECK: freeze
; CHECK: br i1
; CHECK-COUNT-2: store volatile
define void @count_may_be_poison(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr %p
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The loops that were made are not unrolled again.
; CHECK: !0 = distinct !{!0, [[DISABLE:![0-9]+]]}
; CHECK: [[DISABLE]] = !{!"llvm.loop.unroll.disable"}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 3}
