; Elements of 12 bytes: a field of one may be the same field of any other, whichever access has the higher offset.
; RUN: hone -passes=gvn -S %s | FileCheck %s

; CHECK-LABEL: @same_field(
; CHECK-COUNT-4: load
; CHECK-LABEL: @other_field(
; CHECK: load
; CHECK-NOT: load
define i32 @same_field(ptr %a, i64 %i, i64 %j) {
  %low = getelementptr inbounds [3 x i32], ptr %a, i64 %i
  %row = getelementptr inbounds [3 x i32], ptr %a, i64 %j
  %high = getelementptr inbounds i8, ptr %row, i64 12
  %v1 = load i32, ptr %low
  store i32 1, ptr %high
  %v2 = load i32, ptr %low
  store i32 2, ptr %low
  %v3 = load i32, ptr %high
  store i32 3, ptr %low
  %v4 = load i32, ptr %high
  %x = sub i32 %v1, %v2
  %y = sub i32 %v3, %v4
  %r = mul i32 %x, %y
  ret i32 %r
}

define i32 @other_field(ptr %a, i64 %i, i64 %j) {
  %low = getelementptr inbounds [3 x i32], ptr %a, i64 %i
  %row = getelementptr inbounds [3 x i32], ptr %a, i64 %j
  %high = getelementptr inbounds i8, ptr %row, i64 16
  %v1 = load i32, ptr %high
  store i32 1, ptr %low
  %v2 = load i32, ptr %high
  %r = mul i32 %v1, %v2
  ret i32 %r
}
