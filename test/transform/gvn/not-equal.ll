; Values that look the same, but by the LangRef need not be.
; RUN: hone -S -verify-each -passes=walk %s | FileCheck %s
; RUN: hone -S -verify-each -passes=gvn %s | FileCheck %s
; RUN: hone -S -verify-each -O2 %s | FileCheck %s

declare double @cbrt(double) memory(none) nounwind willreturn
declare i32 @fesetround(i32)
declare noalias ptr @fresh() memory(none) nounwind willreturn
declare void @use(...)

; CHECK-LABEL: @rounding_mode(
; CHECK: @cbrt(
; CHECK: @fesetround(
; CHECK: @cbrt(
define void @rounding_mode(double %x) strictfp {
  %near = call double @cbrt(double %x) strictfp
  call i32 @fesetround(i32 2048) strictfp
  %up = call double @cbrt(double %x) strictfp
  call void (...) @use(double %near, double %up) strictfp
  ret void
}

; CHECK-LABEL: @two_objects(
; CHECK: @use(ptr %a, ptr %b)
define void @two_objects() {
  %a = call ptr @fresh()
  %b = call ptr @fresh()
  call void (...) @use(ptr %a, ptr %b)
  ret void
}

; CHECK-LABEL: @accuracy(
; CHECK: fdiv float %x, %y{{$}}
define void @accuracy(float %x, float %y) {
  %rough = fdiv float %x, %y, !fpmath !{float 2.5}
  %exact = fdiv float %x, %y
  call void (...) @use(float %rough, float %exact)
  ret void
}

; One lane in memory may be poison, and the other not.
; CHECK-LABEL: @poison_lane(
; CHECK: load <2 x i32>
define void @poison_lane(ptr %p) {
  %whole = load i64, ptr %p
  %lanes = load <2 x i32>, ptr %p
  call void (...) @use(i64 %whole, <2 x i32> %lanes)
  ret void
}

; A volatile access may leave anything at its address.
; CHECK-LABEL: @after_volatile(
; CHECK: @use(i32 %before, i32 %loaded, i32 %stored)
define void @after_volatile(ptr %p) {
  %before = load i32, ptr %p
  load volatile i32, ptr %p
  %loaded = load i32, ptr %p
  store volatile i32 1, ptr %p
  %stored = load i32, ptr %p
  call void (...) @use(i32 %before, i32 %loaded, i32 %stored)
  ret void
}

; The end of one array may be the start of the next.
; CHECK-LABEL: @equal_addresses(
; CHECK: inttoptr
; CHECK: store i32 2
; CHECK: load i32, ptr %second
define i32 @equal_addresses(ptr %cell) {
  %first = alloca i32
  %second = alloca i32
  store i32 1, ptr %second
  %end = getelementptr i32, ptr %first, i64 1
  %i = ptrtoint ptr %end to i64
  %j = ptrtoint ptr %second to i64
  %adjacent = icmp eq i64 %i, %j
  br i1 %adjacent, label %write, label %done
write:
  store i64 %j, ptr %cell
  %p = load ptr, ptr %cell
  store i32 2, ptr %p
  br label %done
done:
  %result = load i32, ptr %second
  ret i32 %result
}

; The second store lets the pointer be written through.
; CHECK-LABEL: @captured_in_full(
; CHECK: store ptr %p, ptr %cell, align 8{{$}}
define void @captured_in_full(ptr %p, ptr %cell) {
  store ptr %p, ptr %cell, !captures !{!"address"}
  store ptr %p, ptr %cell
  ret void
}
