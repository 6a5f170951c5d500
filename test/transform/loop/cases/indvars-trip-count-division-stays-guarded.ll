; A division inside an expanded trip count or exit value is not placed above the test that keeps its divisor
; from being zero.
; RUN: hone -S -verify-each -passes='indvars' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@tick = global i32 0

define i32 @chunks(i32 %rounds, i32 %size, i32 %chunk) noinline {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %another, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %usable = icmp ne i32 %chunk, 0
  br i1 %usable, label %measure, label %latch
measure:
  %count = udiv i32 %size, %chunk
  br label %inner
inner:
  %k = phi i32 [ %round, %measure ], [ %next, %inner ]
  store volatile i32 %k, ptr @tick
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %inner, label %latch
latch:
  %done = phi i32 [ 1, %outer ], [ %next, %inner ]
  %total = add i32 %sum, %done
  %another = add i32 %round, 1
  %again = icmp ult i32 %another, %rounds
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %total
}

@in0 = global i32 3
@in1 = global i32 40
@in2 = global i32 0
@in3 = global i32 8

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @chunks(i32 %x0, i32 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 3
  %x3 = load volatile i32, ptr @in3
  %r1 = call i32 @chunks(i32 %x0, i32 %x1, i32 %x3)
  %bad1 = icmp ne i32 %r1, 15
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
