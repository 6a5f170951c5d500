; Whatever reads bytes as another type follows the layout's byte order.
; RUN: hone -O2 -verify-each -S -mtriple=s390x-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,BIG
; RUN: hone -O2 -verify-each -S -mtriple=x86_64-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,LITTLE

@halves = constant [2 x i16] [i16 u0x0102, i16 u0x0304]
@record = constant { i8, i24, float } { i8 1, i24 u0x020304, float 1.0 }
@one = constant i32 1
@two_hundred_fifty_six = constant i32 256

declare i32 @memcmp(ptr, ptr, i64)
declare i64 @strlen(ptr)

; CHECK-LABEL: @slot_in_parts(
; BIG-NEXT:    ret i8 1
; LITTLE-NEXT: ret i8 4
define i8 @slot_in_parts() {
  %slot = alloca i32
  store i32 u0x01020304, ptr %slot
  %first = load i8, ptr %slot
  ret i8 %first
}

; CHECK-LABEL: @slot_from_parts(
; BIG-NEXT:    ret i16 258
; LITTLE-NEXT: ret i16 513
define i16 @slot_from_parts() {
  %slot = alloca i16
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 1, ptr %slot
  store i8 2, ptr %second
  %whole = load i16, ptr %slot
  ret i16 %whole
}

; CHECK-LABEL: @forward_part(
; BIG:         lshr i32 %x, 16
; LITTLE-NOT:  lshr
; CHECK:       trunc
define i16 @forward_part(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %first = load i16, ptr %p
  ret i16 %first
}

; CHECK-LABEL: @forward_overwritten(
; BIG:         ret i32 16777217
; LITTLE:      ret i32 1{{$}}
define i32 @forward_overwritten(ptr %p) {
  store i32 1, ptr %p
  store i8 1, ptr %p
  %whole = load i32, ptr %p
  ret i32 %whole
}

; CHECK-LABEL: @wide_load(
; BIG-NEXT:    load i32
; BIG-NEXT:    ret i32
; LITTLE-COUNT-2: load i16
define i32 @wide_load(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  %first = load i16, ptr %p
  %second = load i16, ptr %q
  %high = zext i16 %first to i32
  %low = zext i16 %second to i32
  %placed = shl i32 %high, 16
  %word = or i32 %placed, %low
  ret i32 %word
}

; CHECK-LABEL: @swapped_load(
; CHECK-NEXT:  load i32
; BIG-NEXT:    @llvm.bswap.i32
; CHECK-NEXT:  ret i32
define i32 @swapped_load(ptr %p) {
  %p0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %p0
  %wide0 = zext i8 %byte0 to i32
  %placed0 = shl i32 %wide0, 0
  %p1 = getelementptr i8, ptr %p, i64 1
  %byte1 = load i8, ptr %p1
  %wide1 = zext i8 %byte1 to i32
  %placed1 = shl i32 %wide1, 8
  %p2 = getelementptr i8, ptr %p, i64 2
  %byte2 = load i8, ptr %p2
  %wide2 = zext i8 %byte2 to i32
  %placed2 = shl i32 %wide2, 16
  %p3 = getelementptr i8, ptr %p, i64 3
  %byte3 = load i8, ptr %p3
  %wide3 = zext i8 %byte3 to i32
  %placed3 = shl i32 %wide3, 24
  %low = or i32 %placed0, %placed1
  %high = or i32 %placed2, %placed3
  %word = or i32 %low, %high
  ret i32 %word
}

; CHECK-LABEL: @across_elements(
; BIG-NEXT:    ret i16 515
; LITTLE-NEXT: ret i16 1025
define i16 @across_elements() {
  %middle = load i16, ptr getelementptr (i8, ptr @halves, i64 1), align 1
  ret i16 %middle
}

; CHECK-LABEL: @odd_width(
; BIG-NEXT:    ret i8 2
; LITTLE-NEXT: ret i8 4
define i8 @odd_width() {
  %first = load i8, ptr getelementptr ({ i8, i24, float }, ptr @record, i64 0, i32 1)
  ret i8 %first
}

; CHECK-LABEL: @compare_bytes(
; BIG-NEXT:    ret i32 -1
; LITTLE-NEXT: ret i32 1
define i32 @compare_bytes() {
  %order = call i32 @memcmp(ptr @one, ptr @two_hundred_fifty_six, i64 4)
  ret i32 %order
}

; CHECK-LABEL: @length(
; BIG-NEXT:    ret i64 0
; LITTLE-NEXT: ret i64 1
define i64 @length() {
  %length = call i64 @strlen(ptr @one)
  ret i64 %length
}

; CHECK-LABEL: @lanes_to_integer(
; BIG-NEXT:    ret i16 258
; LITTLE-NEXT: ret i16 513
define i16 @lanes_to_integer() {
  %bits = bitcast <2 x i8> <i8 1, i8 2> to i16
  ret i16 %bits
}

; CHECK-LABEL: @mask_to_integer(
; BIG-NEXT:    ret i4 -8
; LITTLE-NEXT: ret i4 1
define i4 @mask_to_integer() {
  %bits = bitcast <4 x i1> <i1 1, i1 0, i1 0, i1 0> to i4
  ret i4 %bits
}

; CHECK-LABEL: @half_a_lane(
; BIG-NEXT:    ret i8 3
; LITTLE-NEXT: ret i8 4
define i8 @half_a_lane() {
  %slot = alloca <2 x i16>
  store <2 x i16> <i16 u0x0102, i16 u0x0304>, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 2
  %third = load i8, ptr %at
  ret i8 %third
}
