; An invariant division or load that can trap is not hoisted above its guard, even when the divisor is known
; to be non-zero.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK: sdiv
; CHECK: load
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@weight = global i32 3

define i32 @spread(i32 %n, i32 %from, i32 %amount, i32 %parts, ptr %extra) noinline {
entry:
  %divisor = or i32 %parts, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %active = icmp uge i32 %i, %from
  br i1 %active, label %work, label %latch
work:
  %share = sdiv i32 %amount, %divisor
  %bonus = load i32, ptr %extra
  %both = add i32 %share, %bonus
  br label %latch
latch:
  %step = phi i32 [ %both, %work ], [ 1, %loop ]
  %total = add i32 %sum, %step
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

@in0 = global i32 4
@in1 = global i32 9
@in2 = global i32 -2147483648
@in3 = global i32 -1
@in4 = global ptr null
@in5 = global i32 2
@in6 = global i32 40
@in7 = global ptr @weight

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %x3 = load volatile i32, ptr @in3
  %x4 = load volatile ptr, ptr @in4
  %r0 = call i32 @spread(i32 %x0, i32 %x1, i32 %x2, i32 %x3, ptr %x4)
  %bad0 = icmp ne i32 %r0, 4
  %x5 = load volatile i32, ptr @in5
  %x6 = load volatile i32, ptr @in6
  %x7 = load volatile ptr, ptr @in7
  %r1 = call i32 @spread(i32 %x0, i32 %x5, i32 %x6, i32 %x0, ptr %x7)
  %bad1 = icmp ne i32 %r1, 24
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
