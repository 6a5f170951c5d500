; The canonical forms of integer arithmetic. test/unit/rules_test.cpp checks that the rules are right.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @chain(
; CHECK-NEXT: = add nsw i32 %x, 3
define i32 @chain(i32 %x) {
  %a = add nsw i32 5, %x
  %r = sub nsw i32 %a, 2
  ret i32 %r
}

; CHECK-LABEL: @chain_that_wraps(
; CHECK-NEXT: = add i8 %x, -56
define i8 @chain_that_wraps(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; CHECK-LABEL: @remainder(
; CHECK-NEXT: = and i32 %x, 15
define i32 @remainder(i32 %x) {
  %r = urem i32 %x, 16
  ret i32 %r
}

; CHECK-LABEL: @signed_division_rounds_to_zero(
; CHECK-NEXT: %r = sdiv
define i32 @signed_division_rounds_to_zero(i32 %x) {
  %r = sdiv i32 %x, 4
  ret i32 %r
}

; CHECK-LABEL: @size_in_bytes(
; CHECK-NEXT: ret i64 %x
define i64 @size_in_bytes(i64 %x) {
  %n = sdiv exact i64 %x, 24
  %r = mul i64 %n, 24
  ret i64 %r
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT: = add i8 %x, %y
; CHECK-NEXT: ret
define i8 @promoted(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %s = add nsw i32 %a, %b
  %r = trunc i32 %s to i8
  ret i8 %r
}

; CHECK-LABEL: @average_needs_the_carry(
; CHECK: add nuw nsw i32
; CHECK-NEXT: lshr i32
define i8 @average_needs_the_carry(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %s = add i32 %a, %b
  %h = lshr i32 %s, 1
  %r = trunc i32 %h to i8
  ret i8 %r
}

; CHECK-LABEL: @not_negative(
; CHECK: zext nneg i32
define i64 @not_negative(i32 %x) {
  %a = lshr i32 %x, 1
  %r = sext i32 %a to i64
  ret i64 %r
}

; CHECK-LABEL: @half_of_a_pair(
; CHECK-NEXT: ret i32 %y
define i32 @half_of_a_pair(i32 %x, i32 %y) {
  %low = zext i32 %x to i64
  %wide = zext i32 %y to i64
  %high = shl i64 %wide, 32
  %pair = or i64 %high, %low
  %top = lshr i64 %pair, 32
  %r = trunc i64 %top to i32
  ret i32 %r
}

; CHECK-LABEL: @rotate(
; CHECK-NEXT: = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
define i32 @rotate(i32 %x, i32 %n) {
  %up = shl i32 %x, %n
  %rest = sub i32 32, %n
  %down = lshr i32 %x, %rest
  %r = or i32 %down, %up
  ret i32 %r
}

; CHECK-LABEL: @swap_promoted(
; CHECK-NEXT: = call i16 @llvm.bswap.i16(i16 %x)
define i16 @swap_promoted(i16 %x) {
  %w = zext i16 %x to i32
  %up = shl i32 %w, 8
  %down = lshr i32 %w, 8
  %both = or i32 %up, %down
  %r = trunc i32 %both to i16
  ret i16 %r
}

; CHECK-LABEL: @swap(
; CHECK-NEXT: = call i32 @llvm.bswap.i32(i32 %x)
define i32 @swap(i32 %x) {
  %a = shl i32 %x, 24
  %b0 = and i32 %x, u0xFF00
  %b = shl i32 %b0, 8
  %c0 = lshr i32 %x, 8
  %c = and i32 %c0, u0xFF00
  %d = lshr i32 %x, 24
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %r = or i32 %abc, %d
  ret i32 %r
}

; CHECK-LABEL: @swap_that_loses_a_bit(
; CHECK: = or i32
define i32 @swap_that_loses_a_bit(i32 %x) {
  %a = shl i32 %x, 24
  %b0 = and i32 %x, u0x7F00
  %b = shl i32 %b0, 8
  %c0 = lshr i32 %x, 8
  %c = and i32 %c0, u0xFF00
  %d = lshr i32 %x, 24
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %r = or i32 %abc, %d
  ret i32 %r
}

; CHECK-LABEL: @borrow(
; CHECK-NEXT: = icmp ult i32 %x, %y
define i1 @borrow(i32 %x, i32 %y) {
  %both = call {i32, i1} @llvm.usub.with.overflow(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %both, 1
  ret i1 %r
}

; A vector condition cannot choose between two structs.
; CHECK-LABEL: @overflow_of_lanes(
; CHECK-NEXT: select <2 x i1> %c, <2 x i8>
define {<2 x i8>, <2 x i1>} @overflow_of_lanes(<2 x i1> %c) {
  %x = select <2 x i1> %c, <2 x i8> splat (i8 3), <2 x i8> splat (i8 100)
  %r = call {<2 x i8>, <2 x i1>} @llvm.smul.with.overflow(<2 x i8> %x, <2 x i8> splat (i8 5))
  ret {<2 x i8>, <2 x i1>} %r
}

; CHECK-LABEL: @integer_kept_in_a_pointer(
; CHECK-NEXT: ret i64 4
define i64 @integer_kept_in_a_pointer() {
  %r = lshr i64 ptrtoint (ptr inttoptr (i64 9 to ptr) to i64), 1
  ret i64 %r
}
