; After a loop its counter equals the limit, and the limit is the one to use, whichever came first.
; RUN: hone -passes=walk -S %s | FileCheck %s
; RUN: hone -passes=gvn -S %s | FileCheck %s

; CHECK-LABEL: @after(
; CHECK:         call void @use(i64 %limit, i64 %limit)
define void @after(i64 %i, i32 %n) {
entry:
  br label %loop
loop:
  %counter = phi i64 [ %i, %entry ], [ %next, %loop ]
  %next = add i64 %counter, 1
  %limit = zext i32 %n to i64
  %done = icmp eq i64 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  call void @use(i64 %next, i64 %limit)
  ret void
}

declare void @use(i64, i64)
