; Floating-point constants fold as IEEE 754 says, and identities wait for their flags.
; RUN: hone -passes=instsimplify -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @sum(
; CHECK-NEXT: ret double 3.75
define double @sum() {
  %r = fadd double 1.5, 2.25
  ret double %r
}

; CHECK-LABEL: @root(
; CHECK-NEXT: ret float 0x3FF6A09E60000000
define float @root() {
  %r = call float @llvm.sqrt(float 2.0)
  ret float %r
}

; CHECK-LABEL: @nan_is_unordered(
; CHECK-NEXT: ret i1 true
define i1 @nan_is_unordered(double %x) {
  %r = fcmp ult double %x, 0x7FF8000000000000
  ret i1 %r
}

; CHECK-LABEL: @out_of_range(
; CHECK-NEXT: ret i8 poison
define i8 @out_of_range() {
  %r = fptosi double 128.0 to i8
  ret i8 %r
}

; CHECK-LABEL: @toward_zero(
; CHECK-NEXT: ret i8 0
define i8 @toward_zero() {
  %r = fptoui double -0.5 to i8
  ret i8 %r
}

; CHECK-LABEL: @promised_finite(
; CHECK-NEXT: ret double poison
define double @promised_finite() {
  %r = fdiv ninf double 1.0, 0.0
  ret double %r
}

; CHECK-LABEL: @denormal_may_be_flushed(
; CHECK-NEXT: %r = fmul
define float @denormal_may_be_flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3810000000000000, 0.5
  ret float %r
}

; CHECK-LABEL: @plus_negative_zero(
; CHECK-NEXT: ret double %x
define double @plus_negative_zero(double %x) {
  %r = fadd double %x, -0.0
  ret double %r
}

; CHECK-LABEL: @plus_zero_changes_negative_zero(
; CHECK-NEXT: %r = fadd
define double @plus_zero_changes_negative_zero(double %x) {
  %r = fadd double %x, 0.0
  ret double %r
}

; CHECK-LABEL: @times_zero_has_a_sign(
; CHECK-NEXT: %r = fmul
define double @times_zero_has_a_sign(double %x) {
  %r = fmul nnan double %x, 0.0
  ret double %r
}

; CHECK-LABEL: @times_zero(
; CHECK-NEXT: ret double 0.0
define double @times_zero(double %x) {
  %r = fmul nnan nsz double %x, 0.0
  ret double %r
}

; CHECK-LABEL: @may_be_nan(
; CHECK-NEXT: %r = fcmp oeq
define i1 @may_be_nan(double %x) {
  %r = fcmp oeq double %x, %x
  ret i1 %r
}

; CHECK-LABEL: @minimum_of_signaling_nan(
; CHECK-NEXT: %r = call double @llvm.minnum
define double @minimum_of_signaling_nan() {
  %r = call double @llvm.minnum(double 0x7FF4000000000000, double 0.0)
  ret double %r
}
