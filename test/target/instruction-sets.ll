; Thumb is another instruction set, not one more feature: code for Arm, whose inline assembly may not exist in
; Thumb, is not inlined into it.
; RUN: hone -O2 -S -mtriple=armv7-linux-gnueabihf %s | FileCheck %s

define internal i32 @arm(i32 %x) "target-features"="-thumb-mode" {
  %result = call i32 asm "rsc $0, $1, #0", "=r,r"(i32 %x)
  ret i32 %result
}

define internal i32 @thumb(i32 %x) "target-features"="+thumb-mode" {
  ret i32 %x
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call {{.*}}@arm(i32 %x)
; CHECK-NEXT: ret
define i32 @caller(i32 %x) "target-features"="+thumb-mode" {
  %a = call i32 @arm(i32 %x)
  %b = call i32 @thumb(i32 %a)
  ret i32 %b
}
