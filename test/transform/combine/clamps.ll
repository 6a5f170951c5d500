; Clamps, in the forms that vector instructions have.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @saturating_sum(
; CHECK-NEXT: [[SUM:%.*]] = call i8 @llvm.sadd.sat.i8(i8 %a, i8 %b)
; CHECK-NEXT: ret i8 [[SUM]]
define i8 @saturating_sum(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %sum = add i32 %x, %y
  %raised = call i32 @llvm.smax.i32(i32 %sum, i32 -128)
  %high = icmp sgt i32 %sum, 127
  %clamped = select i1 %high, i32 127, i32 %raised
  %result = trunc i32 %clamped to i8
  ret i8 %result
}

; CHECK-LABEL: @other_bounds(
; CHECK-NOT: .sat
; CHECK: @llvm.smin.i32
define i32 @other_bounds(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %difference = sub i32 %x, %y
  %raised = call i32 @llvm.smax.i32(i32 %difference, i32 -127)
  %high = icmp sgt i32 %difference, 127
  %clamped = select i1 %high, i32 127, i32 %raised
  ret i32 %clamped
}

; CHECK-LABEL: @crossed_bounds(
; CHECK: select
define i32 @crossed_bounds(i32 %x) {
  %raised = call i32 @llvm.smax.i32(i32 %x, i32 20)
  %high = icmp sgt i32 %x, 10
  %result = select i1 %high, i32 10, i32 %raised
  ret i32 %result
}

; CHECK-LABEL: @float_maximum(
; CHECK-NEXT: call nnan nsz float @llvm.maxnum.f32
define float @float_maximum(float %x, float %y) {
  %less = fcmp nnan olt float %x, %y
  %result = select nsz i1 %less, float %y, float %x
  ret float %result
}

; CHECK-LABEL: @zeros_have_signs(
; CHECK: select
define float @zeros_have_signs(float %x, float %y) {
  %less = fcmp nnan nsz olt float %x, %y
  %result = select i1 %less, float %y, float %x
  ret float %result
}
