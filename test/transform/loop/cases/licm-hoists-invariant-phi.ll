; A phi chosen by an invariant branch between invariant values is hoisted, together with what is computed from
; it.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll
; RUN: opt -disable-output -passes='loop(print)' %t.ll 2>&1 | FileCheck %s
; CHECK: ; Loop:
; CHECK-NOT: = {{mul|lshr|sub}}
; CHECK: ; Exit blocks

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @digest(i32 %n, i32 %length, i1 noundef %short) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %join ]
  br i1 %short, label %pad, label %cut
pad:
  %missing = sub i32 64, %length
  br label %join
cut:
  %words = lshr i32 %length, 3
  br label %join
join:
  %width = phi i32 [ %missing, %pad ], [ %words, %cut ]
  %key = mul i32 %width, 40503
  %salted = xor i32 %key, %i
  %mixed = add i32 %hash, %salted
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %mixed
}

@in0 = global i32 5
@in1 = global i32 24
@in2 = global i1 true
@in3 = global i1 false

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i1, ptr @in2
  %r0 = call i32 @digest(i32 %x0, i32 %x1, i1 %x2)
  %bad0 = icmp ne i32 %r0, 8100610
  %x3 = load volatile i1, ptr @in3
  %r1 = call i32 @digest(i32 %x0, i32 %x1, i1 %x3)
  %bad1 = icmp ne i32 %r1, 607543
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
