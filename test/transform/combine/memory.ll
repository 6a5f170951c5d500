; Addresses, loads, stores and memory intrinsics.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

@text = constant [5 x i8] c"hello"
@buffer = global [16 x i8] zeroinitializer

; CHECK-LABEL: @offsets(
; CHECK-NEXT: = getelementptr inbounds i8, ptr %p, i64 16
define ptr @offsets(ptr %p) {
  %a = getelementptr inbounds i32, ptr %p, i64 3
  %r = getelementptr inbounds nuw i8, ptr %a, i64 4
  ret ptr %r
}

; CHECK-LABEL: @scale(
; CHECK-NEXT: = getelementptr inbounds [12 x i8], ptr %p, i64 %i
define ptr @scale(ptr %p, i64 %i) {
  %n = mul nsw i64 %i, 3
  %r = getelementptr inbounds i32, ptr %p, i64 %n
  ret ptr %r
}

; CHECK-LABEL: @length(
; CHECK-NEXT: ret i64 %n
define i64 @length(ptr %p, i64 %n) {
  %end = getelementptr inbounds [12 x i8], ptr %p, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %bytes = sub i64 %a, %b
  %r = sdiv exact i64 %bytes, 12
  ret i64 %r
}

; CHECK-LABEL: @is_empty(
; CHECK-NEXT: = icmp eq i64 %n, 0
define i1 @is_empty(ptr %p, i64 %n) {
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  %r = icmp eq ptr %p, %end
  ret i1 %r
}

; CHECK-LABEL: @other_object(
; CHECK: ret ptr %r
define ptr @other_object(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  %r = getelementptr i8, ptr %p, i64 %d
  ret ptr %r
}

; CHECK-LABEL: @small_copy(
; CHECK-NEXT: = load i32, ptr %from, align 1
; CHECK-NEXT: store i32 %{{[^ ,]+}}, ptr %to, align 2
; CHECK-NEXT: ret
define void @small_copy(ptr %to, ptr %from) {
  call void @llvm.memmove(ptr align 2 %to, ptr %from, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: @small_fill(
; CHECK-NEXT: store i16 257, ptr %to, align 1
; CHECK-NEXT: ret
define void @small_fill(ptr %to) {
  call void @llvm.memset(ptr %to, i8 1, i64 2, i1 false)
  ret void
}

; CHECK-LABEL: @volatile_copy(
; CHECK-NEXT: call void @llvm.memcpy
define void @volatile_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 4, i1 true)
  ret void
}

; CHECK-LABEL: @nothing(
; CHECK-NEXT: ret void
define void @nothing(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 0, i1 false)
  store i32 poison, ptr %to
  call void @llvm.assume(i1 true)
  ret void
}

; CHECK-LABEL: @move_from_constant(
; CHECK-NEXT: call void @llvm.memcpy
define void @move_from_constant(ptr %to, i64 %n) {
  call void @llvm.memmove(ptr %to, ptr @text, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @move_may_overlap(
; CHECK-NEXT: call void @llvm.memmove
define void @move_may_overlap(ptr %to, i64 %n) {
  call void @llvm.memmove(ptr %to, ptr @buffer, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @pair(
; CHECK-NEXT: = load i64, ptr %from, align 16
; CHECK-NEXT: = getelementptr inbounds nuw i8, ptr %from, i64 8
; CHECK-NEXT: = load i32, ptr %{{[^ ,]+}}, align 8
; CHECK-NEXT: store i64 %{{[^ ,]+}}, ptr %to, align 4
; CHECK-NEXT: = getelementptr inbounds nuw i8, ptr %to, i64 8
; CHECK-NEXT: store i32 %{{[^ ,]+}}, ptr %{{[^ ,]+}}, align 4
define void @pair(ptr %to, ptr %from) {
  %v = load {i64, i32}, ptr %from, align 16
  store {i64, i32} %v, ptr %to, align 4
  ret void
}

; CHECK-LABEL: @copy_keeps_provenance(
; CHECK-NEXT: load ptr
define void @copy_keeps_provenance(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; Undef is better defined than the poison that it may overwrite.
; CHECK-LABEL: @only_poison_need_not_be_stored(
; CHECK-NEXT: store i32 undef, ptr %p
; CHECK-NEXT: @llvm.memset{{.*}}%q, i8 undef
; CHECK-NEXT: ret void
define void @only_poison_need_not_be_stored(ptr %p, ptr %q, ptr %r, ptr %s) {
  store i32 undef, ptr %p
  call void @llvm.memset.p0.i64(ptr %q, i8 undef, i64 40, i1 false)
  store i32 poison, ptr %r
  call void @llvm.memset.p0.i64(ptr %s, i8 poison, i64 40, i1 false)
  ret void
}
