; Each function stores 1, does something, and loads again. It returns 1 only if that cannot have written there.
; RUN: hone -S -passes='gvn<memoryssa>' %s | FileCheck %s
; RUN: hone -S -passes='gvn<memdep>' %s | FileCheck %s

@first = global i32 0
@second = global i32 0
@also_first = alias i32, ptr @first
@byte = global i8 0
@mailbox = global ptr null

declare void @unknown()
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @fill(ptr, ptr readonly) memory(argmem: readwrite)
declare void @bookkeeping() memory(inaccessiblemem: readwrite)
declare void @may_fail() memory(errnomem: write)
declare void @barrier() convergent
declare i32 @setjmp() returns_twice
declare noalias ptr @allocate() memory(inaccessiblemem: readwrite)

; Objects.

; CHECK-LABEL: @two_arguments(
; CHECK: ret i32 %v
define i32 @two_arguments(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @noalias_argument(
; CHECK: ret i32 1
define i32 @noalias_argument(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @two_globals(
; CHECK: ret i32 1
define i32 @two_globals() {
  store i32 1, ptr @first
  store i32 2, ptr @second
  %v = load i32, ptr @first
  ret i32 %v
}

; CHECK-LABEL: @alias_of_global(
; CHECK: ret i32 %v
define i32 @alias_of_global() {
  store i32 1, ptr @first
  store i32 2, ptr @also_first
  %v = load i32, ptr @first
  ret i32 %v
}

; CHECK-LABEL: @object_too_small(
; CHECK: ret i32 1
define i32 @object_too_small(ptr %p) {
  store i32 1, ptr %p
  store i8 2, ptr @byte
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @fresh_allocation(
; CHECK: ret i32 1
define i32 @fresh_allocation(ptr %p) {
  store i32 1, ptr %p
  %q = call ptr @allocate()
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @one_of_two_others(
; CHECK: ret i32 1
define i32 @one_of_two_others(i1 %c, ptr %a) {
  %p = alloca i32
  store i32 1, ptr %p
  %q = select i1 %c, ptr %a, ptr @first
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @perhaps_itself(
; CHECK: ret i32 %v
define i32 @perhaps_itself(i1 %c, ptr %a) {
  %p = alloca i32
  store i32 1, ptr %p
  %q = select i1 %c, ptr %a, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; Offsets.

; CHECK-LABEL: @other_field(
; CHECK: ret i32 1
define i32 @other_field(ptr %a, i64 %i, i64 %j) {
  %p = getelementptr inbounds [3 x i32], ptr %a, i64 %i
  store i32 1, ptr %p
  %q = getelementptr inbounds [3 x i32], ptr %a, i64 %j, i64 1
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @other_field_may_wrap(
; CHECK: ret i32 %v
define i32 @other_field_may_wrap(ptr %a, i64 %i, i64 %j) {
  %p = getelementptr [3 x i32], ptr %a, i64 %i
  store i32 1, ptr %p
  %q = getelementptr [3 x i32], ptr %a, i64 %j, i64 1
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @next_element(
; CHECK: ret i32 1
define i32 @next_element(ptr %a, i32 %i) {
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 1, ptr %p
  %j = add nsw i32 %i, 1
  %q = getelementptr i32, ptr %a, i32 %j
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @unsigned_index_above(
; CHECK: ret i32 1
define i32 @unsigned_index_above(ptr %p, i8 %i) {
  store i32 1, ptr %p
  %j = zext i8 %i to i64
  %q = getelementptr {i32, [0 x i32]}, ptr %p, i64 0, i32 1, i64 %j
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @signed_index_anywhere(
; CHECK: ret i32 %v
define i32 @signed_index_anywhere(ptr %p, i8 %i) {
  store i32 1, ptr %p
  %q = getelementptr {i32, [0 x i32]}, ptr %p, i64 0, i32 1, i8 %i
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; Escapes.

; CHECK-LABEL: @only_borrowed(
; CHECK: ret i32 1
define i32 @only_borrowed() {
  %p = alloca i32
  call void @borrow(ptr %p)
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @captured(
; CHECK: ret i32 %v
define i32 @captured() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @captured_for_reading(
; CHECK: ret i32 1
define i32 @captured_for_reading() {
  %p = alloca i32
  call void @keep(ptr captures(address, read_provenance) %p)
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @fetched_after_capture(
; CHECK: ret i32 %v
define i32 @fetched_after_capture(ptr %a) {
  %p = alloca i32
  store ptr %p, ptr @mailbox
  %q = load ptr, ptr %a
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @fetched_before_capture(
; CHECK: ret i32 1
define i32 @fetched_before_capture(ptr %a) {
  %p = alloca i32
  %q = load ptr, ptr %a
  store ptr %p, ptr @mailbox
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @exposed_as_integer(
; CHECK: ret i32 %v
define i32 @exposed_as_integer(i64 %n) {
  %p = alloca i32
  %i = ptrtoint ptr %p to i64
  %j = xor i64 %i, %n
  %q = inttoptr i64 %j to ptr
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @captured_in_previous_round(
; CHECK: ret i32 %v
define i32 @captured_in_previous_round(i1 %again) {
  %p = alloca i32
  br label %loop
loop:
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  call void @keep(ptr %p)
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; Calls.

; CHECK-LABEL: @read_only_argument(
; CHECK: ret i32 1
define i32 @read_only_argument(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  call void @fill(ptr %q, ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @written_argument(
; CHECK: ret i32 %v
define i32 @written_argument(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  call void @fill(ptr %p, ptr %q)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @inaccessible_memory(
; CHECK: ret i32 1
define i32 @inaccessible_memory(ptr %p) {
  store i32 1, ptr %p
  call void @bookkeeping()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @perhaps_errno(
; CHECK: ret i32 %v
define i32 @perhaps_errno(ptr %p) {
  store i32 1, ptr %p
  call void @may_fail()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @alloca_is_not_errno(
; CHECK: ret i32 1
define i32 @alloca_is_not_errno() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @may_fail()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @second_return(
; CHECK: ret i32 %v
define i32 @second_return() {
  %p = call ptr @allocate()
  store i32 1, ptr %p
  call i32 @setjmp()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @barrier_shares_noalias(
; CHECK: ret i32 %v
define i32 @barrier_shares_noalias(ptr noalias %p) {
  store i32 1, ptr %p
  call void @barrier()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @restored_stack(
; CHECK: ret i32 %v
define i32 @restored_stack(i32 %n) {
  %top = call ptr @llvm.stacksave()
  %p = alloca i32, i32 %n
  store i32 1, ptr %p
  call void @llvm.stackrestore(ptr %top)
  %v = load i32, ptr %p
  ret i32 %v
}

; Other threads.

; CHECK-LABEL: @acquire_load(
; CHECK: ret i32 %v
define i32 @acquire_load(ptr noalias %p) {
  store i32 1, ptr %p
  load atomic i32, ptr @first acquire, align 4
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @relaxed_load(
; CHECK: ret i32 1
define i32 @relaxed_load(ptr noalias %p) {
  store i32 1, ptr %p
  load atomic i32, ptr @first monotonic, align 4
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @acquire_on_failure(
; CHECK: ret i32 %v
define i32 @acquire_on_failure(ptr noalias %p) {
  store i32 1, ptr %p
  cmpxchg ptr @first, i32 0, i32 1 monotonic acquire
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @release_fence(
; CHECK: ret i32 1
define i32 @release_fence(ptr %p) {
  store i32 1, ptr %p
  fence release
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @full_fence(
; CHECK: ret i32 %v
define i32 @full_fence(ptr %p) {
  store i32 1, ptr %p
  fence seq_cst
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @fence_and_private_memory(
; CHECK: ret i32 1
define i32 @fence_and_private_memory() {
  %p = alloca i32
  store i32 1, ptr %p
  fence seq_cst
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @volatile_elsewhere(
; CHECK: ret i32 1
define i32 @volatile_elsewhere(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store volatile i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; Type tags and scopes.

; CHECK-LABEL: @other_type(
; CHECK: ret i32 1
define i32 @other_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i32 2, ptr %q, !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; CHECK-LABEL: @char_aliases_all(
; CHECK: ret i32 %v
define i32 @char_aliases_all(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  store i32 2, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !13
  ret i32 %v
}

; CHECK-LABEL: @other_member(
; CHECK: ret i32 1
define i32 @other_member(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  store i32 2, ptr %q, !tbaa !14
  %v = load i32, ptr %p, !tbaa !13
  ret i32 %v
}

; CHECK-LABEL: @member_and_its_type(
; CHECK: ret i32 %v
define i32 @member_and_its_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !14
  store i32 2, ptr %q, !tbaa !10
  %v = load i32, ptr %p, !tbaa !14
  ret i32 %v
}

; CHECK-LABEL: @other_type_system(
; CHECK: ret i32 %v
define i32 @other_type_system(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i32 2, ptr %q, !tbaa !15
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; CHECK-LABEL: @outside_scope(
; CHECK: ret i32 1
define i32 @outside_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !{!21}
  store i32 2, ptr %q, !noalias !{!21}
  %v = load i32, ptr %p, !alias.scope !{!21}
  ret i32 %v
}

; CHECK-LABEL: @outside_one_of_two_scopes(
; CHECK: ret i32 %v
define i32 @outside_one_of_two_scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !{!21, !22}
  store i32 2, ptr %q, !noalias !{!21}
  %v = load i32, ptr %p, !alias.scope !{!21, !22}
  ret i32 %v
}

; A scope that is declared in a loop says nothing about the previous round.
; CHECK-LABEL: @scope_of_each_round(
; CHECK: ret i32 %v
define i32 @scope_of_each_round(ptr %p, ptr %q, i1 %again) {
  store i32 1, ptr %p
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !{!21})
  %v = load i32, ptr %p, !alias.scope !{!21}
  store i32 2, ptr %q, !noalias !{!21}
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"enum", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"foreign", !{!"other root"}, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !5, i64 0}

!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
