; An induction variable advanced by a chain of adds, each feeding the exit phi, gives valid SSA and the same
; values.
; RUN: hone -S -verify-each -passes='loop-reduce' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@text = global [13 x i8] c"abcdefghijklm"

define i64 @find(ptr %s, i64 %n, i8 %wanted) noinline {
entry:
  br label %first
first:
  %i0 = phi i64 [ 0, %entry ], [ %i3, %latch ]
  %p0 = getelementptr i8, ptr %s, i64 %i0
  %c0 = load i8, ptr %p0
  %i1 = add nuw nsw i64 %i0, 1
  %hit0 = icmp eq i8 %c0, %wanted
  br i1 %hit0, label %exit, label %second
second:
  %p1 = getelementptr i8, ptr %s, i64 %i1
  %c1 = load i8, ptr %p1
  %i2 = add nuw nsw i64 %i1, 1
  %hit1 = icmp eq i8 %c1, %wanted
  br i1 %hit1, label %exit, label %third
third:
  %p2 = getelementptr i8, ptr %s, i64 %i2
  %c2 = load i8, ptr %p2
  %i3 = add nuw nsw i64 %i2, 2
  %hit2 = icmp eq i8 %c2, %wanted
  br i1 %hit2, label %exit, label %latch
latch:
  %more = icmp ult i64 %i3, %n
  br i1 %more, label %first, label %exit
exit:
  %end = phi i64 [ %i1, %first ], [ %i2, %second ], [ %i3, %third ], [ %i3, %latch ]
  ret i64 %end
}

@in0 = global ptr @text
@in1 = global i64 12
@in2 = global i8 101
@in3 = global i8 102
@in4 = global i8 103
@in5 = global i8 122

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i64, ptr @in1
  %x2 = load volatile i8, ptr @in2
  %r0 = call i64 @find(ptr %x0, i64 %x1, i8 %x2)
  %bad0 = icmp ne i64 %r0, 5
  %x3 = load volatile i8, ptr @in3
  %r1 = call i64 @find(ptr %x0, i64 %x1, i8 %x3)
  %bad1 = icmp ne i64 %r1, 6
  %x4 = load volatile i8, ptr @in4
  %r2 = call i64 @find(ptr %x0, i64 %x1, i8 %x4)
  %bad2 = icmp ne i64 %r2, 8
  %x5 = load volatile i8, ptr @in5
  %r3 = call i64 @find(ptr %x0, i64 %x1, i8 %x5)
  %bad3 = icmp ne i64 %r3, 12
  %any1 = or i1 %bad0, %bad1
  %any2 = or i1 %any1, %bad2
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
