; A function that was put off but is not inlined after all still gets the costly passes.
; RUN: hone -O2 -stats -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: 2 postpone.functions
; STATS: 1 postpone.resumed

; CHECK-NOT: @inlined
define internal i32 @inlined(i32 %n) {
  %twice = add i32 %n, %n
  ret i32 %twice
}

; CHECK-LABEL: define {{.*}}@refused(
; CHECK-NOT: br
; CHECK: ret i32
define internal i32 @refused(i32 %n) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @caller(i32 %n) {
  %a = call i32 @inlined(i32 %n)
  %b = call i32 @refused(i32 %a) noinline
  ret i32 %b
}
