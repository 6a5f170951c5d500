; A select on an invariant condition is unswitched like a branch.
; RUN: hone -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK-NOT: select
; CHECK: ; Exit blocks
; CHECK: ; Loop:
; CHECK-NOT: select
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @fold(i32 %n, i1 %capped) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 1, %entry ], [ %new, %loop ]
  %factor = select i1 %capped, i32 3, i32 %i
  %new = mul i32 %acc, %factor
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}

@in0 = global i32 6
@in1 = global i1 true
@in2 = global i1 false

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i1, ptr @in1
  %r0 = call i32 @fold(i32 %x0, i1 %x1)
  %bad0 = icmp ne i32 %r0, 243
  %x2 = load volatile i1, ptr @in2
  %r1 = call i32 @fold(i32 %x0, i1 %x2)
  %bad1 = icmp ne i32 %r1, 120
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
