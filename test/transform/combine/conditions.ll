; Comparisons, logic and selects.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @through_int(
; CHECK-NEXT: = icmp sge i32 %x, %y
define i1 @through_int(i32 %x, i32 %y) {
  %c = icmp slt i32 %x, %y
  %i = zext i1 %c to i32
  %r = icmp eq i32 %i, 0
  ret i1 %r
}

; CHECK-LABEL: @is_digit(
; CHECK-NEXT: = add i8 %x, -48
; CHECK-NEXT: = icmp ult i8 %{{[^ ,]+}}, 10
define i1 @is_digit(i8 %x) {
  %w = sext i8 %x to i32
  %low = icmp sge i32 %w, 48
  %high = icmp sle i32 %w, 57
  %r = select i1 %low, i1 %high, i1 false
  ret i1 %r
}

; CHECK-LABEL: @lazy_and_hides_poison(
; CHECK-NEXT: %r = select
define i1 @lazy_and_hides_poison(i1 %c, i1 %d) {
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; CHECK-LABEL: @eager_and(
; CHECK-NEXT: = and i1 %c, %d
define i1 @eager_and(i1 %c, i1 noundef %d) {
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; CHECK-LABEL: @ordering(
; CHECK-NEXT: = icmp ule i64 %x, %y
define i1 @ordering(i64 %x, i64 %y) {
  %o = call i8 @llvm.ucmp.i8(i64 %x, i64 %y)
  %r = icmp sle i8 %o, 0
  ret i1 %r
}

; CHECK-LABEL: @three_way(
; CHECK-NEXT: = call i32 @llvm.scmp.i32.i64(i64 %x, i64 %y)
define i32 @three_way(i64 %x, i64 %y) {
  %less = icmp slt i64 %x, %y
  %more = icmp sgt i64 %x, %y
  %one = zext i1 %more to i32
  %r = select i1 %less, i32 -1, i32 %one
  ret i32 %r
}

; CHECK-LABEL: @clamp(
; CHECK-NEXT: = call i32 @llvm.smin.i32(i32 %x, i32 255)
define i32 @clamp(i32 %x) {
  %c = icmp sge i32 %x, 255
  %r = select i1 %c, i32 255, i32 %x
  ret i32 %r
}

; CHECK-LABEL: @magnitude(
; CHECK-NEXT: = call i32 @llvm.abs.i32(i32 %x, i1 true)
define i32 @magnitude(i32 %x) {
  %c = icmp sge i32 %x, 0
  %n = sub nsw i32 0, %x
  %r = select i1 %c, i32 %x, i32 %n
  ret i32 %r
}

; CHECK-LABEL: @saturate(
; CHECK-NEXT: = call i32 @llvm.usub.sat.i32(i32 %x, i32 %y)
define i32 @saturate(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, %y
  %d = sub i32 %x, %y
  %r = select i1 %c, i32 0, i32 %d
  ret i32 %r
}

; CHECK-LABEL: @branch_on_not(
; CHECK-NEXT: br i1 %c, label %no, label %yes
define i32 @branch_on_not(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; CHECK-LABEL: @switch_on_offset(
; CHECK-NEXT: switch i8 %x, label %no
; CHECK-NEXT: i8 49, label %yes
; CHECK-NEXT: i8 55, label %yes
define i32 @switch_on_offset(i8 %x) {
  %w = zext i8 %x to i32
  %d = sub i32 %w, 48
  switch i32 %d, label %no [ i32 1, label %yes i32 7, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; The count is poison for 0, by its range.
; CHECK-LABEL: @guarded_range(
; CHECK: = select i1 %zero, i32 0, i32 %count
define i32 @guarded_range(i32 %x) {
  %count = call i32 @llvm.ctpop.i32(i32 %x), !range !{i32 1, i32 33}
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, i32 0, i32 %count
  ret i32 %r
}

; CHECK-LABEL: @letter_of_either_case(
; CHECK-NEXT: [[UPPER:%.+]] = and i8 %c, -33
; CHECK-NEXT: [[RANK:%.+]] = add i8 [[UPPER]], -65
; CHECK-NEXT: icmp ult i8 [[RANK]], 26
define i1 @letter_of_either_case(i8 %c) {
  %upper = add i8 %c, -65
  %a = icmp ult i8 %upper, 26
  %lower = add i8 %c, -97
  %b = icmp ult i8 %lower, 26
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

; CHECK-LABEL: @null_or_itself(
; CHECK-NEXT: ret ptr %p
define ptr @null_or_itself(ptr %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}

; CHECK-LABEL: @null_is_an_object(
; CHECK: select
define ptr @null_is_an_object(ptr %p) null_pointer_is_valid {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}
