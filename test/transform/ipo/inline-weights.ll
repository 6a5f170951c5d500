; Branch weights steer the inliner, and so does the target.
; RUN: hone -passes=inline -S %s | FileCheck %s
; RUN: hone -passes=inline -mtriple=nvptx64 -S %s | FileCheck %s --check-prefix=GPU

; GPU-NOT: call void @small
declare void @work()

define void @small() {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; CHECK-LABEL: @unlikely(
; CHECK:         call void @small()
define void @unlikely(i1 %c) {
  br i1 %c, label %rare, label %done, !prof !0
rare:
  call void @small()
  br label %done
done:
  ret void
}

; Leaving a loop is not cold, however unlikely it is in each iteration.
; CHECK-LABEL: @after_loop(
; CHECK-NOT:     @small
; CHECK:         ret void
define void @after_loop(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %done, label %loop, !prof !0
done:
  call void @small()
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
