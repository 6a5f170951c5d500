; A vector loop that tests a scalar mode on each round is split into one loop per mode.
; RUN: hone -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK-COUNT-2: ; Loop:
; CHECK-NOT: ; Loop:

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@lanes = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]

define i32 @apply(ptr %data, i64 %blocks, i32 %mode) noinline {
entry:
  %square = icmp eq i32 %mode, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr <4 x i32>, ptr %data, i64 %i
  %v = load <4 x i32>, ptr %p, align 4
  br i1 %square, label %multiply, label %negate
multiply:
  %m = mul <4 x i32> %v, %v
  store <4 x i32> %m, ptr %p, align 4
  br label %latch
negate:
  %n = sub <4 x i32> zeroinitializer, %v
  store <4 x i32> %n, ptr %p, align 4
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %blocks
  br i1 %more, label %loop, label %exit
exit:
  %probe = getelementptr i32, ptr %data, i64 6
  %seventh = load i32, ptr %probe
  ret i32 %seventh
}

@in0 = global ptr @lanes
@in1 = global i64 2
@in2 = global i32 2
@in3 = global i32 0

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i64, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @apply(ptr %x0, i64 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 49
  %x3 = load volatile i32, ptr @in3
  %r1 = call i32 @apply(ptr %x0, i64 %x1, i32 %x3)
  %bad1 = icmp ne i32 %r1, -49
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
