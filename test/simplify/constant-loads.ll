; Loads from constants, at any offset and in both byte orders.
; RUN: hone -passes=instsimplify -S %s | FileCheck %s --check-prefixes=CHECK,LITTLE
; RUN: llvm-as -data-layout=E %s -o - | hone -passes=instsimplify -S | FileCheck %s --check-prefixes=CHECK,BIG

@shorts = constant [2 x i16] [i16 u0x0102, i16 u0x0304]
@mixed = constant { i8, i8, i16 } { i8 1, i8 2, i16 u0x0203 }
@table = constant [2 x ptr] [ptr null, ptr @bit_cast]
@zeros = constant [100 x i32] zeroinitializer
@replaceable = weak constant i32 1

; CHECK-LABEL: @across_elements(
; LITTLE-NEXT: ret i16 1025
; BIG-NEXT: ret i16 515
define i16 @across_elements() {
  %r = load i16, ptr getelementptr (i8, ptr @shorts, i64 1)
  ret i16 %r
}

; CHECK-LABEL: @across_members(
; LITTLE-NEXT: ret i32 33751553
; BIG-NEXT: ret i32 16908803
define i32 @across_members() {
  %r = load i32, ptr @mixed
  ret i32 %r
}

; CHECK-LABEL: @as_vector(
; LITTLE-NEXT: ret <2 x i8> <i8 2, i8 1>
; BIG-NEXT: ret <2 x i8> <i8 1, i8 2>
define <2 x i8> @as_vector() {
  %r = load <2 x i8>, ptr @shorts
  ret <2 x i8> %r
}

; CHECK-LABEL: @bit_cast(
; LITTLE-NEXT: ret i16 513
; BIG-NEXT: ret i16 258
define i16 @bit_cast() {
  %r = bitcast <2 x i8> <i8 1, i8 2> to i16
  ret i16 %r
}

; CHECK-LABEL: @virtual_function(
; CHECK-NEXT: ret ptr @bit_cast
define ptr @virtual_function() {
  %r = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
  ret ptr %r
}

; CHECK-LABEL: @half_a_pointer(
; CHECK-NEXT: %r = load
define i32 @half_a_pointer() {
  %r = load i32, ptr getelementptr (i8, ptr @table, i64 8)
  ret i32 %r
}

; CHECK-LABEL: @zero_anywhere(
; CHECK-NEXT: ret i32 0
define i32 @zero_anywhere(i64 %i) {
  %p = getelementptr i32, ptr @zeros, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @may_be_replaced(
; CHECK-NEXT: %r = load
define i32 @may_be_replaced() {
  %r = load i32, ptr @replaceable
  ret i32 %r
}
