; RUN: sed 's/LAYOUT/e-n8:16:32/' %s | hone -verify-each -passes=aggressive-instcombine -S | FileCheck %s -check-prefixes=CHECK,LE
; RUN: sed 's/LAYOUT/E-n8:16:32/' %s | hone -verify-each -passes=aggressive-instcombine -S | FileCheck %s -check-prefixes=CHECK,BE
target datalayout = "LAYOUT"

; CHECK-LABEL: @low_first(
; CHECK-NEXT: load i16, ptr %p, align 2
; BE-NEXT: @llvm.bswap.i16
; CHECK-NEXT: zext i16
define i32 @low_first(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 1
  %x = load i8, ptr %p, align 2
  %y = load i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %b, 8
  %r = or i32 %high, %a
  ret i32 %r
}

; CHECK-LABEL: @high_first(
; CHECK-NEXT: load i16, ptr %p, align 2
; LE-NEXT: @llvm.bswap.i16
; CHECK-NEXT: zext i16
define i32 @high_first(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 1
  %x = load i8, ptr %p, align 2
  %y = load i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %a, 8
  %r = add i32 %high, %b
  ret i32 %r
}

; CHECK-LABEL: @apart(
; CHECK-NOT: load i16
define i32 @apart(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 2
  %x = load i8, ptr %p, align 2
  %y = load i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %b, 8
  %r = or i32 %high, %a
  ret i32 %r
}

; CHECK-LABEL: @unrelated(
; CHECK-NOT: load i16
define i32 @unrelated(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %other, i64 1
  %x = load i8, ptr %p, align 2
  %y = load i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %b, 8
  %r = or i32 %high, %a
  ret i32 %r
}

; CHECK-LABEL: @overwritten(
; CHECK-NOT: load i16
define i32 @overwritten(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 1
  %x = load i8, ptr %p, align 2
  store i8 0, ptr %other
  %y = load i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %b, 8
  %r = or i32 %high, %a
  ret i32 %r
}

; CHECK-LABEL: @volatile(
; CHECK-NOT: load i16
define i32 @volatile(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i64 1
  %x = load i8, ptr %p, align 2
  %y = load volatile i8, ptr %q
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %high = shl i32 %b, 8
  %r = or i32 %high, %a
  ret i32 %r
}
