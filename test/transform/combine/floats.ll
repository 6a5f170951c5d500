; Floating-point rules keep the bits unless a flag allows otherwise.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @exact_reciprocal(
; CHECK-NEXT: = fmul double %x, 2.5
define double @exact_reciprocal(double %x) {
  %r = fdiv double %x, 4.0
  ret double %r
}

; CHECK-LABEL: @inexact_reciprocal(
; CHECK-NEXT: %r = fdiv
define double @inexact_reciprocal(double %x) {
  %r = fdiv double %x, 10.0
  ret double %r
}

; CHECK-LABEL: @allowed_reciprocal(
; CHECK-NEXT: = fmul arcp double %x, 1.000000e-01
define double @allowed_reciprocal(double %x) {
  %r = fdiv arcp double %x, 10.0
  ret double %r
}

; CHECK-LABEL: @order_matters(
; CHECK-NEXT: %a = fadd
; CHECK-NEXT: %r = fadd
define double @order_matters(double %x) {
  %a = fadd double %x, 1.0
  %r = fadd reassoc nsz double %a, 2.0
  ret double %r
}

; CHECK-LABEL: @reassociated(
; CHECK-NEXT: = fadd reassoc nsz double %x, 3.0
define double @reassociated(double %x) {
  %a = fadd reassoc nsz double %x, 1.0
  %r = fadd reassoc nsz double %a, 2.0
  ret double %r
}

; CHECK-LABEL: @negation(
; CHECK-NEXT: = fneg double %x
define double @negation(double %x) {
  %r = fsub double -0.0, %x
  ret double %r
}

; CHECK-LABEL: @no_negation_of_zero(
; CHECK-NEXT: %r = fsub
define double @no_negation_of_zero(double %x) {
  %r = fsub double 0.0, %x
  ret double %r
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT: = fmul float %x, 7.5
define float @promoted(float %x) {
  %w = fpext float %x to double
  %m = fmul double %w, 0.75
  %r = fptrunc double %m to float
  ret float %r
}

; CHECK-LABEL: @constant_needs_a_double(
; CHECK: fmul double
define float @constant_needs_a_double(float %x) {
  %w = fpext float %x to double
  %m = fmul double %w, 0.1
  %r = fptrunc double %m to float
  ret float %r
}

; CHECK-LABEL: @compare_promoted(
; CHECK-NEXT: = fcmp ogt float %x, 5.0
define i1 @compare_promoted(float %x) {
  %w = fpext float %x to double
  %r = fcmp olt double 0.5, %w
  ret i1 %r
}
