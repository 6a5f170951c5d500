; A growth path is removed when the capacity would only change on that path and is large enough from the
; start.
; RUN: hone -S -verify-each -passes='default<O2>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK-LABEL: define {{.*}}@push_all(
; CHECK-NOT: @grow
; CHECK-LABEL: define {{.*}}@main(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@port = global i64 0

define i64 @grow(i64 %capacity) noinline {
  store volatile i64 -1, ptr @port
  %doubled = shl i64 %capacity, 1
  ret i64 %doubled
}

define i64 @push_all(i64 %n) noinline {
entry:
  br label %head
head:
  %size = phi i64 [ 0, %entry ], [ %bigger, %push ]
  %room = phi i64 [ %n, %entry ], [ %capacity, %push ]
  %more = icmp ult i64 %size, %n
  br i1 %more, label %check, label %exit
check:
  %full = icmp eq i64 %size, %room
  br i1 %full, label %resize, label %push
resize:
  %grown = call i64 @grow(i64 %room)
  br label %push
push:
  %capacity = phi i64 [ %room, %check ], [ %grown, %resize ]
  store volatile i64 %size, ptr @port
  %bigger = add nuw i64 %size, 1
  br label %head
exit:
  ret i64 %room
}

@in0 = global i64 9

define i32 @main() {
  %x0 = load volatile i64, ptr @in0
  %r0 = call i64 @push_all(i64 %x0)
  %bad0 = icmp ne i64 %r0, 9
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
