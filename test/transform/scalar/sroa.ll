; RUN: hone -passes=sroa -verify-each -S %s | FileCheck %s --implicit-check-not=alloca

target datalayout = "e-i64:64-n8:16:32:64-ni:7"

declare void @use(...)

; CHECK-LABEL: @fields(
; CHECK-NEXT: call void (...) @use(ptr %p, i32 0, float 0.000000e+00)
define void @fields(ptr %p) {
  %s = alloca { ptr, i32, float }
  call void @llvm.memset(ptr %s, i8 0, i64 16, i1 false)
  store ptr %p, ptr %s
  %s.8 = getelementptr i8, ptr %s, i64 8
  %s.12 = getelementptr i32, ptr %s.8, i64 1
  %a = load ptr, ptr %s
  %b = load i32, ptr %s.8
  %c = load float, ptr %s.12
  call void (...) @use(ptr %a, i32 %b, float %c)
  ret void
}

; The slot in the middle learns its types from its neighbours, so the pointer stays one.
; CHECK-LABEL: @chain_of_copies(
; CHECK-NEXT: ret ptr %p
define ptr @chain_of_copies(ptr %p, i64 %n) {
  %middle = alloca [16 x i8]
  %last = alloca [16 x i8]
  %first = alloca [16 x i8]
  store ptr %p, ptr %first
  %first.8 = getelementptr i8, ptr %first, i64 8
  store i64 %n, ptr %first.8
  call void @llvm.memcpy(ptr %middle, ptr %first, i64 16, i1 false)
  call void @llvm.memmove(ptr %last, ptr %middle, i64 16, i1 false)
  %result = load ptr, ptr %last
  ret ptr %result
}

; CHECK-LABEL: @copy_from_memory(
; CHECK-NEXT: [[AT:%.+]] = getelementptr inbounds i8, ptr %from, i64 4
; CHECK-NEXT: [[V:%.+]] = load float, ptr [[AT]], align 4, !tbaa [[FLOAT:![0-9]+]], !alias.scope
; CHECK-NEXT: ret float [[V]]
define float @copy_from_memory(ptr %from) {
  %s = alloca { i32, float }
  call void @llvm.memcpy(ptr %s, ptr align 16 %from, i64 8, i1 false), !tbaa.struct !0, !alias.scope !6
  %s.4 = getelementptr i8, ptr %s, i64 4
  %result = load float, ptr %s.4
  ret float %result
}

; What is too large for a register gets a smaller slot, with markers of its own. Unwritten bytes are not copied.
; CHECK-LABEL: @partly_in_memory(
; CHECK-NEXT: [[REST:%.+]] = alloca [40 x i8], align 8
; CHECK-NEXT: lifetime.start.p0(ptr [[REST]])
; CHECK-NEXT: memcpy{{.*}}(ptr align 8 [[REST]], ptr align 1 %from, i64 40,
; CHECK-NEXT: store i64 %n, ptr %to, align 1
; CHECK-NEXT: [[AT:%.+]] = getelementptr inbounds i8, ptr %to, i64 8
; CHECK-NEXT: memcpy{{.*}}(ptr align 1 [[AT]], ptr align 8 [[REST]], i64 40,
; CHECK-NEXT: lifetime.end.p0(ptr [[REST]])
define void @partly_in_memory(ptr %to, ptr %from, i64 %n) {
  %s = alloca [64 x i8], align 16
  call void @llvm.lifetime.start(ptr %s)
  store i64 %n, ptr %s
  %s.8 = getelementptr i8, ptr %s, i64 8
  call void @llvm.memcpy(ptr %s.8, ptr %from, i64 40, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %s, i64 64, i1 false)
  call void @llvm.lifetime.end(ptr %s)
  ret void
}

; CHECK-LABEL: @maybe_a_pointer(
; CHECK-NEXT: [[V:%.+]] = load ptr, ptr %from
; CHECK-NEXT: store ptr [[V]], ptr %to
define void @maybe_a_pointer(ptr %to, ptr %from) {
  %s = alloca [8 x i8], align 8
  call void @llvm.memcpy(ptr %s, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %s, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @poison_stays_in_its_bytes(
; CHECK-NEXT: ret i16 2
define i16 @poison_stays_in_its_bytes() {
  %s = alloca i32
  store i32 u0x00020001, ptr %s
  store i16 poison, ptr %s
  %s.2 = getelementptr i8, ptr %s, i64 2
  %result = load i16, ptr %s.2
  ret i16 %result
}

; CHECK-LABEL: @part_of_a_double(
; CHECK: freeze i64
; CHECK: freeze i32 %high
; CHECK: ret double
define double @part_of_a_double(double %d, i32 %high) {
  %u = alloca double
  store double %d, ptr %u
  %u.4 = getelementptr i8, ptr %u, i64 4
  store i32 %high, ptr %u.4
  %result = load double, ptr %u
  ret double %result
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: [[V:%.+]] = insertelement <4 x float> %v, float %x, i64 2
; CHECK-NEXT: ret <4 x float> [[V]]
define <4 x float> @lanes(<4 x float> %v, float %x) {
  %s = alloca [4 x float]
  store <4 x float> %v, ptr %s
  %s.8 = getelementptr float, ptr %s, i64 2
  store float %x, ptr %s.8
  %result = load <4 x float>, ptr %s
  ret <4 x float> %result
}

; CHECK-LABEL: @copies_keep_the_bits_around_an_i1(
; CHECK-NEXT: [[V:%.+]] = load i8, ptr %from
; CHECK-NEXT: store i8 [[V]], ptr %to
define void @copies_keep_the_bits_around_an_i1(ptr %to, ptr %from) {
  %s = alloca i1
  store i1 true, ptr %s
  call void @llvm.memcpy(ptr %s, ptr %from, i64 1, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %s, i64 1, i1 false)
  ret void
}

; CHECK-LABEL: @aggregate(
; CHECK: [[V:%.+]] = extractvalue { i8, [2 x i32] } %a, 1
; CHECK: [[LAST:%.+]] = extractvalue [2 x i32] [[V]], 1
; CHECK-NEXT: ret i32 [[LAST]]
define i32 @aggregate({ i8, [2 x i32] } %a) {
  %s = alloca { i8, [2 x i32] }
  store { i8, [2 x i32] } %a, ptr %s
  %s.8 = getelementptr i8, ptr %s, i64 8
  %result = load i32, ptr %s.8
  ret i32 %result
}

; CHECK-LABEL: @overlapping_move(
; CHECK-NEXT: call void (...) @use(i32 %a, i32 %b)
define void @overlapping_move(i32 %a, i32 %b) {
  %s = alloca [3 x i32]
  %s.4 = getelementptr i32, ptr %s, i64 1
  %s.8 = getelementptr i32, ptr %s, i64 2
  store i32 %a, ptr %s
  store i32 %b, ptr %s.4
  call void @llvm.memmove(ptr %s.4, ptr %s, i64 8, i1 false)
  %x = load i32, ptr %s.4
  %y = load i32, ptr %s.8
  call void (...) @use(i32 %x, i32 %y)
  ret void
}

; CHECK-LABEL: @freed_by_another_split(
; CHECK-NEXT: ret i32 5
define i32 @freed_by_another_split() {
  %x = alloca [2 x i32]
  %closure = alloca { i64, ptr }
  %closure.8 = getelementptr i8, ptr %closure, i64 8
  %x.4 = getelementptr i8, ptr %x, i64 4
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %x) ]
  store ptr %x.4, ptr %closure.8
  %address = load ptr, ptr %closure.8
  store i32 5, ptr %address
  %result = load i32, ptr %x.4
  ret i32 %result
}

; CHECK-LABEL: @never_read(
; CHECK-NEXT: ret void
define void @never_read(i64 %i, ptr %from) {
  %s = alloca [100 x i32]
  %at = getelementptr i32, ptr %s, i64 %i
  store i32 1, ptr %at
  call void @llvm.memcpy(ptr %s, ptr %from, i64 %i, i1 false)
  ret void
}

; CHECK-LABEL: @outside_the_slot(
; CHECK-NEXT: ret i32 1
define i32 @outside_the_slot() {
  %s = alloca i32
  store i32 1, ptr %s
  %before = getelementptr i32, ptr %s, i64 -1
  store i32 2, ptr %before
  %result = load i32, ptr %s
  ret i32 %result
}

; CHECK-LABEL: @volatile_field(
; CHECK-NEXT: [[FIELD:%.+]] = alloca [4 x i8]
; CHECK-NEXT: store volatile i32 2, ptr [[FIELD]]
; CHECK-NEXT: ret i32 1
define i32 @volatile_field() {
  %s = alloca [2 x i32]
  %s.4 = getelementptr i32, ptr %s, i64 1
  store i32 1, ptr %s
  store volatile i32 2, ptr %s.4
  %result = load i32, ptr %s
  ret i32 %result
}

; CHECK-LABEL: @must_stay(
; CHECK-NEXT: %indexed = alloca [2 x i32]
; CHECK-NEXT: %passed = alloca [2 x i32]
; CHECK-NEXT: %exchanged = alloca [2 x i32]
; CHECK-NEXT: %opaque = alloca ptr addrspace(7)
define void @must_stay(i64 %i, ptr addrspace(7) %p) {
  %indexed = alloca [2 x i32]
  %passed = alloca [2 x i32]
  %exchanged = alloca [2 x i32]
  %opaque = alloca ptr addrspace(7)
  %at = getelementptr i32, ptr %indexed, i64 %i
  store i32 1, ptr %at
  %a = load i32, ptr %indexed
  %b = atomicrmw add ptr %exchanged, i32 1 monotonic
  store ptr addrspace(7) %p, ptr %opaque
  %c = load i64, ptr %opaque
  call void (...) @use(i32 %a, ptr %passed, i64 %c)
  ret void
}

; CHECK: [[FLOAT]] = !{[[TYPE:![0-9]+]], [[TYPE]], i64 0}
; CHECK: [[TYPE]] = !{!"float"
!0 = !{i64 0, i64 4, !1, i64 4, i64 4, !2}
!1 = !{!3, !3, i64 0}
!2 = !{!4, !4, i64 0}
!3 = !{!"int", !5, i64 0}
!4 = !{!"float", !5, i64 0}
!5 = !{!"root"}
!6 = !{!7}
!7 = distinct !{!7, !8}
!8 = distinct !{!8}
