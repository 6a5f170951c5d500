; RUN: sed s/ORDER/e/ %s | hone -passes=sroa,instsimplify -S | FileCheck %s --check-prefixes=CHECK,LITTLE
; RUN: sed s/ORDER/E/ %s | hone -passes=sroa,instsimplify -S | FileCheck %s --check-prefixes=CHECK,BIG

target datalayout = "ORDER"

; CHECK-LABEL: @overwrite_a_byte(
; LITTLE-NEXT: ret i32 16908292
; BIG-NEXT: ret i32 16777988
define i32 @overwrite_a_byte() {
  %s = alloca i32
  store i32 u0x01020304, ptr %s
  %s.1 = getelementptr i8, ptr %s, i64 1
  store i8 0, ptr %s.1
  %result = load i32, ptr %s
  ret i32 %result
}

; CHECK-LABEL: @half_of_a_float(
; LITTLE-NEXT: ret i16 0
; BIG-NEXT: ret i16 16256
define i16 @half_of_a_float() {
  %s = alloca float
  store float 1.0, ptr %s
  %result = load i16, ptr %s
  ret i16 %result
}
