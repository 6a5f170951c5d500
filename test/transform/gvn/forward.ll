; RUN: hone -S -passes='gvn<memoryssa>' %s | FileCheck %s --check-prefixes=CHECK,LITTLE
; RUN: sed 's/^;BIG //' %s | hone -S -passes='gvn<memdep>' | FileCheck %s --check-prefixes=CHECK,BIG
;BIG target datalayout = "E"

@table = constant [2 x i32] [i32 7, i32 9]
declare noalias ptr @zeroed(i64) allockind("alloc,zeroed")
declare void @unknown(ptr)

; CHECK-LABEL: @inner_byte(
; LITTLE: ret i8 3
; BIG: ret i8 2
define i8 @inner_byte(ptr %p) {
  store i32 u0x01020304, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}

; CHECK-LABEL: @later_stores_hide_earlier(
; CHECK-NOT: load
; LITTLE: ret i16 769
; BIG: ret i16 259
define i16 @later_stores_hide_earlier(ptr %p) {
  call void @llvm.memset(ptr %p, i8 1, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  store i8 3, ptr %q
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @one_byte_is_unknown(
; CHECK: load i16
define i16 @one_byte_is_unknown(ptr %p) {
  store i8 1, ptr %p
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @member_of_aggregate(
; CHECK: [[V:%.*]] = extractvalue { i8, ptr } %pair, 1
; CHECK-NEXT: ret ptr [[V]]
define ptr @member_of_aggregate(ptr %p, {i8, ptr} %pair) {
  store {i8, ptr} %pair, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %v = load ptr, ptr %q
  ret ptr %v
}

; CHECK-LABEL: @copy_of_constant(
; CHECK: ret i32 9
define i32 @copy_of_constant(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @table, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q
  ret i32 %v
}

; CHECK-LABEL: @source_as_it_was_when_copied(
; CHECK: ret i32 1
define i32 @source_as_it_was_when_copied(ptr noalias %to, ptr %from) {
  store i32 1, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %from, i64 8, i1 false)
  store i32 2, ptr %from
  %v = load i32, ptr %to
  ret i32 %v
}

; CHECK-LABEL: @zeroed_allocation(
; CHECK: ret float 0.0
define float @zeroed_allocation(i64 %i) {
  %p = call ptr @zeroed(i64 64)
  %q = getelementptr float, ptr %p, i64 %i
  %v = load float, ptr %q
  ret float %v
}

; CHECK-LABEL: @new_lifetime(
; CHECK: ret i32 undef
define i32 @new_lifetime() {
  %p = alloca i32
  call void @unknown(ptr %p)
  call void @llvm.lifetime.start(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; One poison byte would spoil the whole of the wide load.
; CHECK-LABEL: @part_of_a_load(
; CHECK: load i8, ptr %p
; CHECK-NOT: load i8
define i8 @part_of_a_load(ptr %p, ptr %q, ptr %out) {
  %wide = load i32, ptr %p
  %defined = load i32, ptr %q, !noundef !{}
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %both = add i32 %wide, %defined
  store i32 %both, ptr %out
  %v = add i8 %a, %b
  ret i8 %v
}

; CHECK-LABEL: @atomic_needs_atomic(
; CHECK: load atomic
define i32 @atomic_needs_atomic(ptr %p) {
  store i32 1, ptr %p
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

; CHECK-LABEL: @aligned_copy_changes_nothing(
; CHECK: ret i32 %first
define i32 @aligned_copy_changes_nothing(ptr %p, ptr %q) {
  %first = load i32, ptr %p, align 4
  store i32 %first, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; CHECK-LABEL: @unaligned_copy_may_overlap(
; CHECK: ret i32 %v
define i32 @unaligned_copy_may_overlap(ptr %p, ptr %q) {
  %first = load i32, ptr %p, align 4
  store i32 %first, ptr %q, align 2
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; CHECK-LABEL: @invariant_group(
; CHECK: ret i32 5
define i32 @invariant_group(ptr %p) {
  store i32 5, ptr %p, !invariant.group !{}
  call void @unknown(ptr %p)
  %v = load i32, ptr %p, !invariant.group !{}
  ret i32 %v
}
