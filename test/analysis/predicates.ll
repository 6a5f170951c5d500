; RUN: hone -disable-output -passes=print-predicateinfo %s 2>&1 | FileCheck %s

; CHECK-LABEL: predicates of facts:
; CHECK-NEXT: assume in entry
; CHECK-NEXT: %ordered{{.*}} eq true
; CHECK-NEXT: %f.3 olt %g.4
; CHECK-NEXT: %g.4 ogt %f.3
; CHECK-NEXT: entry{{.*}} -> inside
; CHECK-NEXT: %both
; CHECK-NEXT: %c.2 eq true
; CHECK-NEXT: %small
; CHECK-NEXT: %sum.{{.*}} ult 10
; CHECK-NEXT: %x.1 + 3 ult 10
; CHECK-NEXT: entry{{.*}} -> exit
; CHECK-NEXT: %both{{.*}} eq false
; CHECK-NEXT: inside{{.*}} -> exit
; CHECK-NEXT: %x.1 ne 4
; CHECK-NEXT: inside{{.*}} -> four
; CHECK-NEXT: %x.1 eq 4
; CHECK-NOT: {{.}}
define void @facts(i32 %x, i1 %c, float %f, float %g) {
entry:
  %ordered = fcmp olt float %f, %g
  call void @llvm.assume(i1 %ordered)
  %sum = add i32 %x, 3
  %small = icmp ult i32 %sum, 10
  %both = and i1 %c, %small
  br i1 %both, label %inside, label %exit
inside:
  switch i32 %x, label %exit [ i32 4, label %four ]
four:
  br label %exit
exit:
  ret void
}
