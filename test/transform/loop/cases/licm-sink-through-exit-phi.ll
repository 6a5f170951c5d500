; Two different values that are used only by one exit phi, from two exiting blocks, are both computed after
; the loop.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK-NOT: = {{mul|xor}}
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @search(i32 %n, i32 %stop, i32 %key) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %early = mul i32 %i, %key
  %hit = icmp eq i32 %i, %stop
  br i1 %hit, label %exit, label %latch
latch:
  %late = xor i32 %i, %key
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %early, %loop ], [ %late, %latch ]
  ret i32 %result
}

@in0 = global i32 10
@in1 = global i32 4
@in2 = global i32 100
@in3 = global i32 44

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @search(i32 %x0, i32 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 400
  %x3 = load volatile i32, ptr @in3
  %r1 = call i32 @search(i32 %x0, i32 %x3, i32 %x2)
  %bad1 = icmp ne i32 %r1, 109
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
