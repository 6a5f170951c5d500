; Promotion does not add a store on a path that had none, because readable noalias memory may be read-only.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@fixed = constant i32 5
@open = global i32 5

define i32 @tally(ptr noalias align 4 dereferenceable(4) %p, i32 %n, i32 %when) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %v = load i32, ptr %p
  %total = add i32 %sum, %v
  %now = icmp eq i32 %i, %when
  br i1 %now, label %write, label %latch
write:
  store i32 %total, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

@in0 = global ptr @fixed
@in1 = global i32 4
@in2 = global i32 99
@in3 = global ptr @open
@in4 = global i32 1

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @tally(ptr %x0, i32 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 20
  %x3 = load volatile ptr, ptr @in3
  %x4 = load volatile i32, ptr @in4
  %r1 = call i32 @tally(ptr %x3, i32 %x1, i32 %x4)
  %bad1 = icmp ne i32 %r1, 30
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
