; The loop is unswitched, and the condition is frozen because it may be poison on runs that never branch on
; it.
; RUN: hone -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; RUN: grep 'freeze i1 %large' %t.ll
; CHECK-COUNT-2: ; Loop:
; CHECK-NOT: ; Loop:

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @blend(i32 %n, i32 %from, i32 %shift) noinline {
entry:
  %bit = shl i32 1, %shift
  %large = icmp ugt i32 %bit, 100
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %acc = phi i32 [ 1, %entry ], [ %new, %latch ]
  %active = icmp uge i32 %i, %from
  br i1 %active, label %choose, label %latch
choose:
  br i1 %large, label %triple, label %bump
triple:
  %a = mul i32 %acc, 3
  br label %latch
bump:
  %b = add i32 %acc, 7
  br label %latch
latch:
  %new = phi i32 [ %acc, %loop ], [ %a, %triple ], [ %b, %bump ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}

@in0 = global i32 5
@in1 = global i32 9
@in2 = global i32 40
@in3 = global i32 2

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @blend(i32 %x0, i32 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 1
  %x3 = load volatile i32, ptr @in3
  %r1 = call i32 @blend(i32 %x0, i32 %x3, i32 %x1)
  %bad1 = icmp ne i32 %r1, 27
  %r2 = call i32 @blend(i32 %x0, i32 %x3, i32 %x3)
  %bad2 = icmp ne i32 %r2, 22
  %any1 = or i1 %bad0, %bad1
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
