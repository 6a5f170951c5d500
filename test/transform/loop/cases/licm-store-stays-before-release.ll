; A store to memory that is published later is not sunk below a call that performs the release fence.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK: store i32
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@published = global ptr null
declare noalias ptr @malloc(i64)

define void @release() noinline nounwind willreturn {
  fence release
  ret void
}

define ptr @fill(i32 %n) noinline {
entry:
  %box = call noalias ptr @malloc(i64 4)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %box
  call void @release()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %box
}

define i32 @publish(i32 %n) noinline {
  %box = call ptr @fill(i32 %n)
  store atomic ptr %box, ptr @published monotonic, align 8
  %v = load i32, ptr %box
  ret i32 %v
}

@in0 = global i32 5

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @publish(i32 %x0)
  %bad0 = icmp ne i32 %r0, 4
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
