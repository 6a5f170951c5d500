; The loop's address is known to be the stored one only once values are numbered.
; RUN: hone -passes=gvn -S %s | FileCheck %s

; CHECK: phi i32 [ 0, %entry ], [ %new, %loop ]
; CHECK-NOT: load
define void @accumulate(ptr %table, i64 %row, i64 %width, i1 %more) {
entry:
  %first = mul i64 %row, %width
  %cell = getelementptr i32, ptr %table, i64 %first
  store i32 0, ptr %cell
  br label %loop
loop:
  %again = mul i64 %row, %width
  %same = getelementptr i32, ptr %table, i64 %again
  %old = load i32, ptr %same
  %new = add i32 %old, 3
  store i32 %new, ptr %same
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
