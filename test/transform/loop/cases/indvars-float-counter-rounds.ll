; A float counter that leaves the range of exact integers is not turned into an integer counter with another
; trip count.
; RUN: hone -S -verify-each -passes='indvars' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@tick = global i32 0

define i32 @sweep(i32 %weight) noinline {
entry:
  br label %loop
loop:
  %x = phi float [ 16777000.0, %entry ], [ %further, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, %weight
  store volatile i32 %total, ptr @tick
  %further = fadd float %x, 3.0
  %more = fcmp olt float %further, 16778000.0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

@in0 = global i32 1

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @sweep(i32 %x0)
  %bad0 = icmp ne i32 %r0, 268
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
