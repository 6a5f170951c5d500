; RUN: hone -verify-each -passes=reassociate,early-cse -S %s | FileCheck %s

; CHECK-LABEL: @constants_meet(
; CHECK-NEXT: [[D:%.+]] = sub i32 %a, %b
; CHECK-NEXT: add i32 [[D]], -2
define i32 @constants_meet(i32 %a, i32 %b) {
  %x = add nsw i32 %a, 3
  %y = add nsw i32 %b, 5
  %r = sub nsw i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: @terms_cancel(
; CHECK-NEXT: sub i32 0, %c
define i32 @terms_cancel(i32 %a, i32 %b, i32 %c) {
  %x = add i32 %a, %b
  %y = add i32 %b, %c
  %z = sub i32 %x, %y
  %r = sub i32 %z, %a
  ret i32 %r
}

; CHECK-LABEL: @equal_products(
; CHECK: ret i1 true
define i1 @equal_products(i32 %a, i32 %b, i32 %c) {
  %ab = mul nuw i32 %a, %b
  %x = mul nuw i32 %ab, %c
  %ca = mul i32 %c, %a
  %y = mul i32 %b, %ca
  %r = icmp eq i32 %x, %y
  ret i1 %r
}

; CHECK-LABEL: @nothing_to_gain(
; CHECK-NEXT: add nsw i32 %c, 1
define i32 @nothing_to_gain(i32 %a, i32 %c) {
  %x = add nsw i32 %c, 1
  %r = add nsw i32 %x, %a
  ret i32 %r
}

; CHECK-LABEL: @floats(
; CHECK-NEXT: [[P:%.+]] = fmul reassoc nsz float %a, %b
; CHECK-NEXT: [[Q:%.+]] = fmul reassoc nsz float [[P]], 6.0
; CHECK-NEXT: fmul float [[Q]], 5.0
define float @floats(float %a, float %b) {
  %x = fmul reassoc nsz ninf float %a, 2.0
  %y = fmul reassoc nsz ninf float %b, 3.0
  %z = fmul reassoc nsz ninf float %x, %y
  %r = fmul float %z, 5.0
  ret float %r
}
