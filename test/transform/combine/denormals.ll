; Where an operation reads a denormal as zero, it is no identity, and a select is no such operation.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @arithmetic_stays(
; CHECK-NEXT: fmul
; CHECK-NEXT: fadd
; CHECK-NEXT: fsub
; CHECK-NEXT: fdiv
; CHECK-NEXT: fpext
; CHECK-NEXT: fptrunc
; CHECK-NEXT: @llvm.minnum
define float @arithmetic_stays(float %x) "denormal-fp-math"="preserve-sign" {
  %product = fmul float %x, 1.0
  %sum = fadd float %product, -0.0
  %difference = fsub float %sum, 0.0
  %quotient = fdiv float %difference, 1.0
  %wide = fpext float %quotient to double
  %narrow = fptrunc double %wide to float
  %least = call float @llvm.minnum.f32(float %narrow, float %narrow)
  ret float %least
}

; CHECK-LABEL: @sign_operations_fold(
; CHECK-NEXT: ret float %x
define float @sign_operations_fold(float %x) "denormal-fp-math"="preserve-sign" {
  %negated = fneg float %x
  %back = fneg float %negated
  ret float %back
}

; CHECK-LABEL: @select_stays(
; CHECK: select
define float @select_stays(float %x, float %y) "denormal-fp-math"="dynamic" {
  %less = fcmp nnan olt float %x, %y
  %least = select nsz i1 %less, float %x, float %y
  ret float %least
}
