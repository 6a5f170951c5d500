; Weights pass between branches and selects, and follow an inverted condition.
; RUN: hone -passes='simplifycfg,walk,sroa' -S %s | FileCheck %s

; CHECK-LABEL: @from_branch(
; CHECK:         select i1 %c, i32 %a, i32 %b, !prof ![[MOSTLY:[0-9]+]]
define i32 @from_branch(i1 %c, i32 %a, i32 %b) !prof !0 {
entry:
  br i1 %c, label %then, label %join, !prof !1
then:
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @inverted(
; CHECK:         select i1 %c, i32 %b, i32 %a, !prof ![[SELDOM:[0-9]+]]
define i32 @inverted(i1 %c, i32 %a, i32 %b) !prof !0 {
  %not = xor i1 %c, true
  %r = select i1 %not, i32 %a, i32 %b, !prof !1
  ret i32 %r
}

; CHECK-LABEL: @rebuilt(
; CHECK:         select i1 %c, i32 %a, i32 %b, !prof ![[MOSTLY]]
define i32 @rebuilt(i1 %c, i32 %a, i32 %b, i32 %z) !prof !0 {
  %x = mul i32 %a, %z
  %y = mul i32 %b, %z
  %r = select i1 %c, i32 %x, i32 %y, !prof !1
  ret i32 %r
}

; CHECK-LABEL: @to_branch(
; CHECK:         br i1 %c, {{.*}} !prof ![[BRANCH:[0-9]+]]
define i32 @to_branch(i1 %c, ptr %p) !prof !0 {
  %slot = alloca i32
  store i32 1, ptr %slot
  %place = select i1 %c, ptr %slot, ptr %p, !prof !1
  %r = load i32, ptr %place
  ret i32 %r
}

; CHECK-DAG: ![[MOSTLY]] = !{!"branch_weights", i32 12582912, i32 4194304}
; CHECK-DAG: ![[SELDOM]] = !{!"branch_weights", i32 4194304, i32 12582912}
; CHECK-DAG: ![[BRANCH]] = !{!"branch_weights", i32 1610612736, i32 536870912}
!0 = !{!"function_entry_count", i64 400}
!1 = !{!"branch_weights", i32 300, i32 100}
