; Two accesses that step by the same run-time stride are addressed without a multiply in the loop.
; RUN: hone -S -verify-each -passes='loop-reduce' %s -o %t.ll
; RUN: lli %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK-LABEL: define {{.*}}@column_dot(
; CHECK: loop:
; CHECK-NOT: mul i64
; CHECK-LABEL: define {{.*}}@main(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@grid = global [12 x i32] [i32 1, i32 2, i32 3, i32 5, i32 8, i32 13, i32 21, i32 34, i32 55, i32 89, i32 144, i32 233]

define i32 @column_dot(ptr %m, i64 %rows, i64 %stride, i64 %other) noinline {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %start = mul i64 %row, %stride
  %pa = getelementptr i32, ptr %m, i64 %start
  %a = load i32, ptr %pa
  %across = add i64 %start, %other
  %pb = getelementptr i32, ptr %m, i64 %across
  %b = load i32, ptr %pb
  %term = mul i32 %a, %b
  %total = add i32 %sum, %term
  %next = add i64 %row, 1
  %more = icmp ne i64 %next, %rows
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

@in0 = global ptr @grid
@in1 = global i64 4
@in2 = global i64 3
@in3 = global i64 2

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i64, ptr @in1
  %x2 = load volatile i64, ptr @in2
  %x3 = load volatile i64, ptr @in3
  %r0 = call i32 @column_dot(ptr %x0, i64 %x1, i64 %x2, i64 %x3)
  %bad0 = icmp ne i32 %r0, 21960
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
