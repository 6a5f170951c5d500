; Index 3*i stays below the length while i is below length/3, so its bounds check goes away.
; RUN: hone -S -verify-each -passes='default<O2>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK-LABEL: define {{.*}}@every_third(
; CHECK-NOT: @abort
; CHECK-LABEL: define {{.*}}@main(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@cells = global [12 x i32] [i32 1, i32 2, i32 3, i32 5, i32 8, i32 13, i32 21, i32 34, i32 55, i32 89, i32 144, i32 233]
declare void @abort() noreturn nounwind

define i32 @every_third(ptr %a, i64 %length) noinline {
entry:
  %groups = udiv i64 %length, 3
  %empty = icmp eq i64 %groups, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %at = mul i64 %i, 3
  %inside = icmp ult i64 %at, %length
  br i1 %inside, label %body, label %fail
body:
  %p = getelementptr inbounds i32, ptr %a, i64 %at
  %v = load i32, ptr %p
  %total = add i32 %sum, %v
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %groups
  br i1 %more, label %loop, label %exit
fail:
  call void @abort()
  unreachable
exit:
  %result = phi i32 [ 0, %entry ], [ %total, %body ]
  ret i32 %result
}

@in0 = global ptr @cells
@in1 = global i64 11
@in2 = global i64 2

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i64, ptr @in1
  %r0 = call i32 @every_third(ptr %x0, i64 %x1)
  %bad0 = icmp ne i32 %r0, 27
  %x2 = load volatile i64, ptr @in2
  %r1 = call i32 @every_third(ptr %x0, i64 %x2)
  %bad1 = icmp ne i32 %r1, 0
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
