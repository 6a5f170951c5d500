; RUN: hone -S -passes=dse %s | FileCheck %s --implicit-check-not='  store ' --implicit-check-not='call void @llvm.mem'

declare void @unknown()
declare void @keep(ptr)
declare void @may_throw() memory(none)
declare i32 @setjmp() returns_twice
declare void @release(ptr allocptr captures(none)) allockind("free") nounwind
declare noalias ptr @zeroed(i64) allockind("alloc,zeroed")

; CHECK-LABEL: @hidden_on_both_paths(
; CHECK: store i32 2
; CHECK-COUNT-2: store i16 3
define void @hidden_on_both_paths(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %whole, label %halves
whole:
  store i32 2, ptr %p
  ret void
halves:
  %upper = getelementptr i8, ptr %p, i64 2
  store i16 3, ptr %upper
  store i16 3, ptr %p
  ret void
}

; CHECK-LABEL: @one_byte_shows(
; CHECK: store i16 1
; CHECK: store i8 2
define void @one_byte_shows(ptr %p) {
  store i16 1, ptr %p
  store i8 2, ptr %p
  ret void
}

; CHECK-LABEL: @seen_by_unwinding(
; CHECK: store i32 1, ptr %p
; CHECK: store i32 2, ptr %p
; CHECK: store i32 2, ptr %q
define void @seen_by_unwinding(ptr %p, ptr dead_on_unwind %q) {
  store i32 1, ptr %p
  store i32 1, ptr %q
  call void @may_throw()
  store i32 2, ptr %p
  store i32 2, ptr %q
  ret void
}

; CHECK-LABEL: @published_by_release(
; CHECK: store i32 1
; CHECK: store atomic
; CHECK: store i32 2
define void @published_by_release(ptr noalias %p, ptr %flag) {
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @end_of_life(
; CHECK: store i32 1
; CHECK: store volatile i32 4
define void @end_of_life(ptr %heap) {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @keep(ptr %slot)
  store i32 2, ptr %slot
  call void @llvm.lifetime.end(ptr %slot)
  call void @unknown()
  %inner = getelementptr i8, ptr %heap, i64 8
  store i32 3, ptr %inner
  store volatile i32 4, ptr %heap
  call void @release(ptr %heap)
  ret void
}

; The two addresses differ in each round, but the load reads the element of the round before.
; CHECK-LABEL: @read_in_next_round(
; CHECK: store i32 %v
define i32 @read_in_next_round(i64 %n) {
entry:
  %a = alloca [64 x i32]
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %before = getelementptr i32, ptr %here, i64 -1
  %v = load i32, ptr %before
  store i32 %v, ptr %here
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @only_the_last_element_is_hidden(
; CHECK: store i32 1
; CHECK: store i32 2
define void @only_the_last_element_is_hidden(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %here
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 2, ptr %here
  ret void
}

; CHECK-LABEL: @before_endless_loop(
; CHECK: store i32 1
define void @before_endless_loop(ptr %p) {
  store i32 1, ptr %p
  br label %spin
spin:
  br label %spin
}

; CHECK-LABEL: @read_after_second_return(
; CHECK: store i32 1
define i32 @read_after_second_return(ptr noalias %p) {
  %again = call i32 @setjmp()
  %v = load i32, ptr %p
  store i32 1, ptr %p
  call void @unknown() nounwind
  unreachable
}

; CHECK-LABEL: @shortened(
; CHECK: [[REST:%.*]] = getelementptr inbounds {{.*}}%p, i64 16
; CHECK: call void @llvm.memset.p0.i64(ptr align 16 [[REST]], i8 1, i64 32,
; CHECK: call void @llvm.memset.p0.i64(ptr {{.*}}%p, i8 2, i64 20,
define void @shortened(ptr %p) {
  call void @llvm.memset(ptr align 32 %p, i8 1, i64 48, i1 false)
  call void @llvm.memset(ptr %p, i8 2, i64 20, i1 false)
  ret void
}

; CHECK-LABEL: @already_there(
define ptr @already_there(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  %fresh = call ptr @zeroed(i64 8)
  store i32 0, ptr %fresh
  ret ptr %fresh
}

; CHECK-LABEL: @restored_after_use_as_another_type(
; CHECK: store float
; CHECK: store i32 %v
define void @restored_after_use_as_another_type(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !tbaa !{!1, !1, i64 0}
  store float 1.0, ptr %q, !tbaa !{!2, !2, i64 0}
  store i32 %v, ptr %p, !tbaa !{!1, !1, i64 0}
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
