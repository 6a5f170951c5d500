; RUN: hone -verify-each -passes=bdce -S %s | FileCheck %s

; Only the low byte leaves the cycle, so what is done to the others goes, and with it the flags that saw them.
; CHECK-LABEL: @cycle(
; CHECK:         %sum = phi i32 [ 0, %entry ], [ %added, %loop ]
; CHECK-NEXT:    %[[WIDE:.*]] = zext i8 %byte to i32
; CHECK-NEXT:    %added = add i32 %sum, %[[WIDE]]
; CHECK-NEXT:    %more = call
; CHECK:         trunc i32 %added to i8
define i8 @cycle(i8 %byte) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %masked, %loop ]
  %wide = sext i8 %byte to i32
  %added = add nsw i32 %sum, %wide
  %masked = and i32 %added, 65535
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  %low = trunc nuw i32 %masked to i8
  ret i8 %low
}
declare i1 @more()

; CHECK-LABEL: @shifted_out(
; CHECK-NEXT:    %high = shl <2 x i32> zeroinitializer, splat (i32 16)
define <2 x i16> @shifted_out(<2 x i32> %x, <2 x i32> %y) {
  %product = mul <2 x i32> %x, %x
  %high = shl nuw <2 x i32> %product, splat (i32 16)
  %both = or <2 x i32> %high, %y
  %low = trunc <2 x i32> %both to <2 x i16>
  ret <2 x i16> %low
}

; The sign is read by an arithmetic shift, and low bits by a carry.
; CHECK-LABEL: @needed(
; CHECK-NEXT:    sext i8
; CHECK-NEXT:    ashr i32
; CHECK-NEXT:    or i32 %y, 1
; CHECK-NEXT:    add nsw
define i32 @needed(i8 %x, i32 %y) {
  %wide = sext i8 %x to i32
  %shifted = ashr i32 %wide, 28
  %odd = or i32 %y, 1
  %sum = add nsw i32 %odd, %shifted
  %bit = and i32 %sum, 256
  ret i32 %bit
}

; A shift's amount and a division's operands count in full.
; CHECK-LABEL: @whole(
; CHECK-NEXT:    and i32 %n, 511
; CHECK-NEXT:    or i32 %n, 256
define i8 @whole(i32 %x, i32 %n) {
  %amount = and i32 %n, 511
  %divisor = or i32 %n, 256
  %quotient = udiv i32 %x, %divisor
  %shifted = shl i32 %quotient, %amount
  %low = trunc i32 %shifted to i8
  ret i8 %low
}
