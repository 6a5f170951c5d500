; A global that every path through the loop writes is kept in a register, though no single store always runs.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK-NOT: {{store|load|phi i1}}
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@score = global i32 1

define i32 @walk(i32 %path) noinline {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %path, %entry ], [ %half, %latch ]
  %old = load i32, ptr @score
  %odd = trunc i32 %rest to i1
  br i1 %odd, label %up, label %down
up:
  %raised = mul i32 %old, 3
  store i32 %raised, ptr @score
  br label %latch
down:
  %lowered = add i32 %old, -2
  store i32 %lowered, ptr @score
  br label %latch
latch:
  %half = lshr i32 %rest, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr @score
  ret i32 %v
}

@in0 = global i32 43

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @walk(i32 %x0)
  %bad0 = icmp ne i32 %r0, 57
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
