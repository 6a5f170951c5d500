; A value that trails the counter by one round has a closed form, so the loop is deleted.
; RUN: hone -S -verify-each -passes='default<O2>' %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@last_offset(
; CHECK-NOT: phi {{.*}}%next
; CHECK: mul
; CHECK-NOT: br i1
; CHECK-LABEL: define {{.*}}@main(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @last_offset(i64 %n) noinline mustprogress {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %last = phi i64 [ 1000, %entry ], [ %offset, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %offset = mul i64 %i, 6
  %next = add nuw i64 %i, 1
  br label %head
exit:
  ret i64 %last
}

@in0 = global i64 40
@in1 = global i64 0

define i32 @main() {
  %x0 = load volatile i64, ptr @in0
  %r0 = call i64 @last_offset(i64 %x0)
  %bad0 = icmp ne i64 %r0, 234
  %x1 = load volatile i64, ptr @in1
  %r1 = call i64 @last_offset(i64 %x1)
  %bad1 = icmp ne i64 %r1, 1000
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
