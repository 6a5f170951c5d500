; A call that only writes the same value to the same place is made once instead of on every round.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK-NOT: @set_mode
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mode = global i32 0

define void @set_mode(ptr %p, i32 %v) noinline nounwind willreturn nosync memory(argmem: write) {
  store i32 %v, ptr %p
  ret void
}

define i32 @prepare(i32 %n, i32 %wanted) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @set_mode(ptr @mode, i32 %wanted)
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr @mode
  %both = add i32 %v, %next
  ret i32 %both
}

@in0 = global i32 10
@in1 = global i32 400

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @prepare(i32 %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 412
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
