; RUN: hone -verify-each -passes='simplifycfg<switch-to-lookup>' -S %s | FileCheck %s
target datalayout = "e-n8:16:32:64"

@a = external global i8
@b = external global i8
@own = thread_local global i8 0

; Entries are as narrow as their values, and a hole has the default's.
; CHECK: [[NUMBERS:@table.+]] = private unnamed_addr constant [6 x i16] [i16 900, i16 7, i16 1, i16 -25536, i16 3, i16 5], align 2
; CHECK: [[NAMES:@table.+]] = private unnamed_addr constant [3 x ptr] [ptr @a, ptr null, ptr @b], align 8
; CHECK: [[REALS:@table.+]] = private unnamed_addr constant [5 x double]
; CHECK-NOT: @table

; CHECK-LABEL: @numbers(
; CHECK: [[INDEX:%.+]] = add i32 %x, 2
; CHECK: icmp ule i32 [[INDEX]], 5
; CHECK: getelementptr inbounds [2 x i8], ptr [[NUMBERS]]
; CHECK: zext i16
define i64 @numbers(i32 %x) {
entry:
  switch i32 %x, label %join [i32 -2, label %p  i32 -1, label %q  i32 1, label %r  i32 2, label %s  i32 3, label %t]
p:
  br label %join
q:
  br label %join
r:
  br label %join
s:
  br label %join
t:
  br label %join
join:
  %v = phi i64 [1, %entry], [900, %p], [7, %q], [40000, %r], [3, %s], [5, %t]
  ret i64 %v
}

; CHECK-LABEL: @names(
; CHECK-NOT: icmp
; CHECK: getelementptr inbounds [8 x i8], ptr [[NAMES]]
define ptr @names(i8 %x) {
  switch i8 %x, label %never [i8 0, label %p  i8 1, label %q  i8 2, label %r]
never:
  unreachable
p:
  ret ptr @a
q:
  ret ptr null
r:
  ret ptr @b
}

declare void @fail()

; A hole must reach the default's code.
; CHECK-LABEL: @holes(
; CHECK: lshr i32 27, %x
; CHECK-DAG: ptr [[REALS]]
; CHECK-DAG: call void @fail()
define double @holes(i32 %x) {
  switch i32 %x, label %other [i32 0, label %p  i32 1, label %q  i32 3, label %r  i32 4, label %s]
other:
  call void @fail()
  ret double 0.0
p:
  ret double 1.0
q:
  ret double 2.5
r:
  ret double 4.0
s:
  ret double 9.0
}

; CHECK-LABEL: @thread_local(
; CHECK: switch
define ptr @thread_local(i8 %x) {
  switch i8 %x, label %never [i8 0, label %p  i8 1, label %q  i8 2, label %r  i8 3, label %s]
never:
  unreachable
p:
  ret ptr @a
q:
  ret ptr null
r:
  ret ptr @own
s:
  ret ptr @a
}

; CHECK-LABEL: @sparse(
; CHECK: switch
define ptr @sparse(i8 %x) {
  switch i8 %x, label %never [i8 0, label %p  i8 1, label %q  i8 100, label %r  i8 3, label %s]
never:
  unreachable
p:
  ret ptr @a
q:
  ret ptr null
r:
  ret ptr @b
s:
  ret ptr @a
}

; CHECK-LABEL: @forbidden(
; CHECK: switch
define ptr @forbidden(i8 %x) "no-jump-tables"="true" {
  switch i8 %x, label %never [i8 0, label %p  i8 1, label %q  i8 2, label %r  i8 3, label %s]
never:
  unreachable
p:
  ret ptr @a
q:
  ret ptr null
r:
  ret ptr @b
s:
  ret ptr @a
}
