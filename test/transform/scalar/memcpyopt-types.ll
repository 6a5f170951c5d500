; A copy may turn integers into floats. It must stay for as long as a call can be inlined and show its type tags.
; RUN: hone -passes=memcpyopt -S %s | FileCheck %s

declare void @make(ptr captures(none))
declare void @look(ptr noalias readonly captures(none))
declare void @take(ptr byval([32 x i8]) align 4)

; CHECK-LABEL: @result(
; CHECK: @llvm.memcpy
define void @result(ptr noalias writable dereferenceable(32) align 4 %floats) {
  %ints = alloca [8 x i32]
  call void @make(ptr %ints) nounwind
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @result_of_one_type(
; CHECK-NEXT: @make(ptr %to)
define void @result_of_one_type(ptr noalias writable dereferenceable(32) align 4 %to) {
  %ints = alloca [8 x i32]
  call void @make(ptr %ints) nounwind
  call void @llvm.memcpy(ptr %to, ptr %ints, i64 32, i1 false), !tbaa.struct !{i64 0, i64 32, !4}
  ret void
}

; CHECK-LABEL: @result_of_noinline(
; CHECK-NEXT: @make(ptr %floats)
define void @result_of_noinline(ptr noalias writable dereferenceable(32) align 4 %floats) {
  %ints = alloca [8 x i32]
  call void @make(ptr %ints) nounwind noinline
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @argument(
; CHECK: @look(ptr %floats)
define void @argument(ptr noalias align 4 %ints) {
  %floats = alloca [8 x float]
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  call void @look(ptr %floats)
  ret void
}

; Inlining would copy it again.
; CHECK-LABEL: @by_value(
; CHECK-NEXT: @take({{.*}} %ints)
define void @by_value(ptr align 4 %ints) {
  %floats = alloca [8 x float]
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  call void @take(ptr byval([32 x i8]) align 4 %floats)
  ret void
}

; CHECK-LABEL: @calls_on_both_sides(
; CHECK: @llvm.memcpy
define void @calls_on_both_sides() {
  %ints = alloca [8 x i32]
  %floats = alloca [8 x float]
  call void @make(ptr %ints)
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  call void @make(ptr %floats)
  ret void
}

; CHECK-LABEL: @call_on_one_side(
; CHECK: @make(ptr %ints)
; CHECK-NEXT: load float, ptr %ints, align 4{{$}}
define float @call_on_one_side() {
  %ints = alloca [8 x i32]
  %floats = alloca [8 x float]
  call void @make(ptr %ints)
  call void @llvm.memcpy(ptr %floats, ptr %ints, i64 32, i1 false)
  %first = load float, ptr %floats, !tbaa !3
  ret float %first
}

!0 = !{!"types"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
