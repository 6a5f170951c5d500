; RUN: hone -passes=lower-expect -verify-each -S %s | FileCheck %s --implicit-check-not='call {{.*}}expect'

; CHECK-LABEL: @negated(
; CHECK: br i1 %not, label %a, label %b, !prof [[LIKELY:![0-9]+]]
define void @negated(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %set = icmp ne i64 %e, 0
  %not = xor i1 %set, true
  br i1 %not, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @cases(
; CHECK: ], !prof [[CASES:![0-9]+]]
define void @cases(i32 %x) {
  %e = call i32 @llvm.expect.with.probability.i32(i32 %x, i32 2, double 0.5)
  switch i32 %e, label %a [ i32 1, label %b
                            i32 2, label %b ]
a:
  ret void
b:
  ret void
}

; `likely(c && d)` says that `c` is likely; `unlikely(c && d)` does not say which fails.
; CHECK-LABEL: @likely_conjunction(
; CHECK: br i1 %c, label %right, label %join, !prof [[LIKELY]]
define i64 @likely_conjunction(i1 %c, i1 %d) {
entry:
  br i1 %c, label %right, label %join
right:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %d, %right ]
  %wide = zext i1 %both to i64
  %e = call i64 @llvm.expect.i64(i64 %wide, i64 1)
  ret i64 %e
}

; CHECK-LABEL: @unlikely_conjunction(
; CHECK: br i1 %c, label %right, label %join{{$}}
define i1 @unlikely_conjunction(i1 %c, i1 %d) {
entry:
  br i1 %c, label %right, label %join
right:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %d, %right ]
  %e = call i1 @llvm.expect.i1(i1 %both, i1 false)
  ret i1 %e
}

; CHECK: [[LIKELY]] = !{!"branch_weights", i32 2000, i32 1}
; CHECK: [[CASES]] = !{!"branch_weights", i32 536870912, i32 536870912, i32 1073741824}
