; A narrow counter that passes zero on the last round is extended and divided at its own width after the loop.
; RUN: hone -S -verify-each -passes='loop-reduce' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@tick = global i64 0

define i64 @countdown(i32 %start) noinline {
entry:
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ %fewer, %loop ]
  %rounds = phi i64 [ 0, %entry ], [ %another, %loop ]
  store volatile i64 %rounds, ptr @tick
  %another = add nsw i64 %rounds, 1
  %fewer = add nsw i32 %left, -2
  %more = icmp sgt i32 %left, 1
  br i1 %more, label %loop, label %exit
exit:
  %digit = urem i32 %fewer, 1000
  %low = zext i32 %digit to i64
  %high = zext i32 %fewer to i64
  %pair = add i64 %high, %low
  %all = add i64 %pair, %rounds
  ret i64 %all
}

@in0 = global i32 6
@in1 = global i32 1

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i64 @countdown(i32 %x0)
  %bad0 = icmp ne i64 %r0, 4294967591
  %x1 = load volatile i32, ptr @in1
  %r1 = call i64 @countdown(i32 %x1)
  %bad1 = icmp ne i64 %r1, 4294967590
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
