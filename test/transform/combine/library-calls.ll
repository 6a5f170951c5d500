; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s
target datalayout = "e-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@apple = constant [6 x i8] c"apple\00"
@apply = constant [6 x i8] c"app\FFy\00"
@unended = constant [2 x i8] c"ab"
@variable = global [2 x i8] c"a\00"

declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare double @sqrt(double)
declare float @fabsf(float)
declare double @pow(double, double)
declare void @use(...)

; CHECK-LABEL: @lengths(
; CHECK:         @use(i64 3, i64 %unended, i64 %variable, i64 %forbidden)
define void @lengths() {
  %tail = call i64 @strlen(ptr getelementptr (i8, ptr @apple, i64 2))
  %unended = call i64 @strlen(ptr @unended)
  %variable = call i64 @strlen(ptr @variable)
  %forbidden = call i64 @strlen(ptr @apple) nobuiltin
  call void (...) @use(i64 %tail, i64 %unended, i64 %variable, i64 %forbidden)
  ret void
}

; CHECK-LABEL: @freestanding(
; CHECK-NEXT:    call i64 @strlen
define i64 @freestanding() "no-builtins" {
  %length = call i64 @strlen(ptr @apple)
  ret i64 %length
}

; Bytes compare as unsigned.
; CHECK-LABEL: @constants(
; CHECK-NEXT:    @use(i32 -1, i32 0, i32 1, i32 0)
define void @constants(ptr %p, ptr %q) {
  %less = call i32 @strcmp(ptr @apple, ptr @apply)
  %prefix = call i32 @strncmp(ptr @apple, ptr @apply, i64 3)
  %greater = call i32 @memcmp(ptr @apply, ptr @apple, i64 5)
  %nothing = call i32 @memcmp(ptr %p, ptr %q, i64 0)
  call void (...) @use(i32 %less, i32 %prefix, i32 %greater, i32 %nothing)
  ret void
}

; A byte after the first difference may be poison.
; CHECK-LABEL: @equal_words(
; CHECK-NEXT:    call i32 @memcmp
define i1 @equal_words(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %equal = icmp eq i32 %order, 0
  ret i1 %equal
}

; CHECK-LABEL: @writes(
; CHECK-NEXT:    @llvm.memset.p0.i64(ptr {{.*}}%p, i8 1, i64 %n,
; CHECK-NEXT:    @llvm.memcpy.p0.p0.i64(ptr {{.*}}%p, ptr {{.*}}@apple, i64 6,
; CHECK-NEXT:    @llvm.memcpy.p0.p0.i64(ptr {{.*}}%p, ptr {{.*}}%q, i64 %n,
; CHECK-NEXT:    @__memcpy_chk(ptr %p, ptr %q, i64 33, i64 32)
; CHECK-NEXT:    ret ptr %p
define ptr @writes(ptr %p, ptr %q, i64 %n) {
  %same = call ptr @memset(ptr %p, i32 257, i64 %n)
  call ptr @strcpy(ptr %p, ptr @apple)
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %n, i64 -1)
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 33, i64 32)
  ret ptr %same
}

; CHECK-LABEL: @math(
; CHECK-NEXT:    call double @sqrt(double %x)
; CHECK-NEXT:    call double @llvm.sqrt.f64(double %x)
; CHECK-NEXT:    call float @llvm.fabs.f32(float %y)
; CHECK-NEXT:    call double @pow(double %x, double 2.0
; CHECK-NEXT:    fmul double %x, %x
define void @math(double %x, float %y) {
  %reporting = call double @sqrt(double %x)
  %quiet = call double @sqrt(double %x) memory(none)
  %magnitude = call float @fabsf(float %y)
  %may.overflow = call double @pow(double %x, double 2.0)
  %square = call double @pow(double %x, double 2.0) memory(none)
  call void (...) @use(double %reporting, double %quiet, float %magnitude, double %may.overflow, double %square)
  ret void
}
