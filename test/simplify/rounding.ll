; RUN: hone -passes=instsimplify -S %s | FileCheck %s

; CHECK-LABEL: @of_trunc(
; CHECK-NEXT:    ret double -2.000000e+00
define double @of_trunc() {
  %r = call double @llvm.trunc.f64(double -2.75)
  ret double %r
}

; CHECK-LABEL: @of_round(
; CHECK-NEXT:    ret double 3.000000e+00
define double @of_round() {
  %r = call double @llvm.round.f64(double 2.5)
  ret double %r
}

; CHECK-LABEL: @of_roundeven(
; CHECK-NEXT:    ret double 2.000000e+00
define double @of_roundeven() {
  %r = call double @llvm.roundeven.f64(double 2.5)
  ret double %r
}

; CHECK-LABEL: @of_rint(
; CHECK-NEXT:    ret double 4.000000e+00
define double @of_rint() {
  %r = call double @llvm.rint.f64(double 3.5)
  ret double %r
}

; CHECK-LABEL: @of_nearbyint(
; CHECK-NEXT:    ret double -0.000000e+00
define double @of_nearbyint() {
  %r = call double @llvm.nearbyint.f64(double -0.5)
  ret double %r
}

; CHECK-LABEL: @of_minimum(
; CHECK-NEXT:    ret double -0.000000e+00
define double @of_minimum() {
  %r = call double @llvm.minimum.f64(double 0.0, double -0.0)
  ret double %r
}

; CHECK-LABEL: @of_maximum(
; CHECK-NEXT:    ret double 0x7FF8000000000000
define double @of_maximum() {
  %r = call double @llvm.maximum.f64(double 1.0, double 0x7FF8000000000000)
  ret double %r
}

; CHECK-LABEL: @of_minimumnum(
; CHECK-NEXT:    ret double 1.000000e+00
define double @of_minimumnum() {
  %r = call double @llvm.minimumnum.f64(double 1.0, double 0x7FF8000000000000)
  ret double %r
}

; CHECK-LABEL: @of_maximumnum(
; CHECK-NEXT:    ret double 0.000000e+00
define double @of_maximumnum() {
  %r = call double @llvm.maximumnum.f64(double -0.0, double 0.0)
  ret double %r
}

; CHECK-LABEL: @twice(
; CHECK-NEXT:    %whole = call double @llvm.round.f64(double %x)
; CHECK-NEXT:    ret double %whole
define double @twice(double %x) {
  %whole = call double @llvm.round.f64(double %x)
  %r = call double @llvm.trunc.f64(double %whole)
  ret double %r
}
