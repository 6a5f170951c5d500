; RUN: hone -S -verify-each -passes=loop-rotate %s | FileCheck %s
; RUN: hone -S -passes='loop-rotate<no-header-duplication;prepare-for-lto>' %s | FileCheck %s --check-prefix=SMALL
; RUN: hone -S -passes='loop-rotate<max-header-size=1>' %s | FileCheck %s --check-prefix=SMALL

declare void @work(i32)
declare i1 @vote() convergent
declare i1 @once() noduplicate
declare void @llvm.experimental.noalias.scope.decl(metadata)

; CHECK-LABEL: @guarded(
; CHECK: [[FIRST:%.*]] = icmp slt i32 0, %n
; CHECK-NEXT: br i1 [[FIRST]], {{.*}}, !prof [[SAME:![0-9]+]]
; CHECK: head:
; CHECK-NEXT: %i = phi
; CHECK-NEXT: call void @work(i32 %i)
; CHECK-NEXT: %next = add i32 %i, 1
; CHECK-NEXT: [[AGAIN:%.*]] = icmp slt i32 %next, %n
; CHECK-NEXT: br i1 [[AGAIN]], label %head, {{.*}}!prof [[SAME]], !llvm.loop [[HINTS:![0-9]+]]
; SMALL-LABEL: @guarded(
; SMALL-NOT: icmp
; SMALL: head:
define i32 @guarded(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !prof !0
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %head, !llvm.loop !1
done:
  ret i32 %i
}

; CHECK-LABEL: @first_test_folds(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %head
; CHECK: br i1 {{.*}}, label %head, label %done, !prof [[FEWER:![0-9]+]]
define void @first_test_folds() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 10
  br i1 %more, label %body, label %done, !prof !0
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; CHECK-LABEL: @step_after_the_test(
; CHECK-NOT: icmp
; CHECK: call void @work
; CHECK: %next = add i32 %i, 1
; CHECK-NEXT: br i1 %last, label %done, label %head
define void @step_after_the_test(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  call void @work(i32 %i)
  %last = icmp eq i32 %i, %n
  br i1 %last, label %done, label %step
step:
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; CHECK-LABEL: @must_not_be_copied(
; CHECK-NOT: call
; CHECK: first:
; CHECK-NEXT: call i1 @vote
; CHECK-NOT: @vote
; CHECK: call i1 @once
; CHECK-NOT: @once
; CHECK: {{^}}}
define void @must_not_be_copied() convergent {
  br label %first
first:
  %a = call i1 @vote()
  br i1 %a, label %first.body, label %second
first.body:
  call void @work(i32 1)
  br label %first
second:
  %b = call i1 @once()
  br i1 %b, label %second.body, label %done
second.body:
  call void @work(i32 2)
  br label %second
done:
  ret void
}

; The test at the end belongs to the next iteration, and so to another scope than the body.
; CHECK-LABEL: @scopes_are_renewed(
; CHECK: head:
; CHECK: scope.decl(metadata [[BODY:![0-9]+]])
; CHECK-NEXT: store i1 false, ptr %q, align 1, !noalias [[BODY]]
; CHECK-NOT: [[BODY]]{{\)|$}}
; CHECK: br i1
define void @scopes_are_renewed(ptr %p, ptr %q) {
  br label %head
head:
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %more = load i1, ptr %p, !alias.scope !3
  br i1 %more, label %body, label %done
body:
  store i1 false, ptr %q, !noalias !3
  br label %head
done:
  ret void
}

; CHECK-LABEL: @scope_reaches_past_the_exit(
; CHECK-NEXT: br label %head
define void @scope_reaches_past_the_exit(ptr %p, ptr %q) {
  br label %head
head:
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %more = load i1, ptr %p
  br i1 %more, label %body, label %done
body:
  store i1 false, ptr %q, !noalias !3
  br label %head
done:
  store i1 true, ptr %p, !alias.scope !3
  ret void
}

; CHECK-DAG: [[SAME]] = !{!"branch_weights", i32 100, i32 10}
; CHECK-DAG: [[FEWER]] = !{!"branch_weights", i32 90, i32 10}
; CHECK-DAG: [[HINTS]] = distinct !{[[HINTS]], !{{[0-9]+}}}
!0 = !{!"branch_weights", i32 100, i32 10}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
