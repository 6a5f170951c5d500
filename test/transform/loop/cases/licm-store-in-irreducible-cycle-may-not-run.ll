; A store inside a two-entry cycle within a loop is not taken to run on every round.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mark = global i32 77

define i32 @wander(i32 %n, i1 %side, i1 %hit) noinline {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %side, label %right, label %left
left:
  %l = phi i32 [ 0, %head ], [ %hops, %right ]
  br i1 %hit, label %write, label %right
write:
  store i32 %i, ptr @mark
  br label %right
right:
  %r = phi i32 [ 0, %head ], [ %l, %left ], [ %l, %write ]
  %hops = add i32 %r, 1
  %again = icmp ult i32 %hops, 3
  br i1 %again, label %left, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  %v = load i32, ptr @mark
  ret i32 %v
}

@in0 = global i32 4
@in1 = global i1 true
@in2 = global i1 false

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i1, ptr @in1
  %x2 = load volatile i1, ptr @in2
  %r0 = call i32 @wander(i32 %x0, i1 %x1, i1 %x2)
  %bad0 = icmp ne i32 %r0, 77
  %r1 = call i32 @wander(i32 %x0, i1 %x2, i1 %x1)
  %bad1 = icmp ne i32 %r1, 3
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
