; RUN: hone -passes=dce -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,DCE
; RUN: hone -passes=adce -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,ADCE

declare i32 @harmless(i32) nounwind willreturn memory(read)
declare i32 @may_spin(i32) nounwind memory(none)

; CHECK-LABEL: @effects_stay(
; CHECK-NEXT: load volatile
; CHECK-NEXT: call i32 @may_spin
; CHECK-NEXT: ret void
define void @effects_stay(ptr %p) {
  %a = load i32, ptr %p
  %b = call i32 @harmless(i32 %a)
  %c = udiv i32 1, %b
  %d = load volatile i32, ptr %p
  %e = call i32 @may_spin(i32 0)
  ret void
}

; The loop stays, since it may never end.
; CHECK-LABEL: @dead_cycle(
; DCE: %sum = phi
; ADCE-NOT: %sum
; CHECK: br i1 %more, label %loop
define void @dead_cycle(i32 %n) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %sum1, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %sum1 = add i32 %sum, %i
  %i1 = add i32 %i, 2
  %more = icmp ne i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
