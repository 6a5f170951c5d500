; When a wrapping counter is merged with an equal nsw counter, the increment that remains may wrap.
; RUN: hone -S -verify-each -passes='indvars' %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@twins(
; CHECK: = phi i64
; CHECK-NEXT: = add i64
; CHECK-NOT: = add
; CHECK-LABEL: define {{.*}}@main(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@strict = global i64 0
@loose = global i64 0
@fuel = global i32 8

define i64 @twins(i64 %start, i64 %step) noinline {
entry:
  br label %loop
loop:
  %a = phi i64 [ %start, %entry ], [ %checked, %loop ]
  %b = phi i64 [ %start, %entry ], [ %wrapped, %loop ]
  %checked = add nsw i64 %a, %step
  store i64 %checked, ptr @strict
  %wrapped = add i64 %b, %step
  store i64 %wrapped, ptr @loose
  %left = load volatile i32, ptr @fuel
  %half = lshr i32 %left, 1
  store volatile i32 %half, ptr @fuel
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  %v = load i64, ptr @loose
  ret i64 %v
}

@in0 = global i64 9223372036854775800
@in1 = global i64 3

define i32 @main() {
  %x0 = load volatile i64, ptr @in0
  %x1 = load volatile i64, ptr @in1
  %r0 = call i64 @twins(i64 %x0, i64 %x1)
  %bad0 = icmp ne i64 %r0, -9223372036854775804
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
