; RUN: hone -passes=memcpyopt -verify-each -S %s | FileCheck %s

declare void @make(ptr captures(none))
declare void @make_from(ptr captures(none), ptr)
declare void @look(ptr noalias readonly captures(none))
declare void @take(ptr byval([32 x i8]) align 8)
declare void @keep(ptr)

; CHECK-LABEL: @through_a_temporary(
; CHECK: [[AT:%.+]] = getelementptr inbounds i8, ptr %from, i64 8
; CHECK-NEXT: @llvm.memmove{{.*}}(ptr align 1 %to, ptr align 8 [[AT]], i64 24,
define void @through_a_temporary(ptr %to, ptr %from) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr align 16 %from, i64 32, i1 false)
  %t.8 = getelementptr i8, ptr %t, i64 8
  call void @llvm.memcpy(ptr %to, ptr %t.8, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @there_and_back(
; CHECK-NEXT: ret void
define void @there_and_back(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr %p, i64 32, i1 false)
  call void @llvm.memcpy(ptr %p, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @source_changes(
; CHECK: @llvm.memcpy{{.*}} %to, {{.*}} %t, i64 32
define void @source_changes(ptr %to, ptr %from) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr %from, i64 32, i1 false)
  store i8 0, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @reads_more_than_was_copied(
; CHECK: @llvm.memcpy{{.*}} %to, {{.*}} %t, i64 32
define void @reads_more_than_was_copied(ptr %to, ptr %t, ptr noalias %from) {
  call void @llvm.memcpy(ptr %t, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK: @llvm.memcpy{{.*}} %to, {{.*}} %t, i64 32
define void @volatile(ptr %to, ptr %from) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr %from, i64 32, i1 true)
  call void @llvm.memcpy(ptr %to, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @of_a_fill(
; CHECK-NEXT: @llvm.memset{{.*}} %to, i8 %byte, i64 24,
; CHECK-NEXT: ret void
define void @of_a_fill(ptr %to, i8 %byte) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memset(ptr %t, i8 %byte, i64 32, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %t, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @of_nothing(
; CHECK-NEXT: ret void
define void @of_nothing(ptr %to) {
  %t = alloca [32 x i8], align 8
  call void @llvm.lifetime.start(ptr %t)
  call void @llvm.memcpy(ptr %to, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @move_between_objects(
; CHECK-NEXT: @llvm.memcpy
define void @move_between_objects(ptr noalias %to, ptr %from) {
  call void @llvm.memmove(ptr %to, ptr %from, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @result_in_place(
; CHECK-NEXT: call void @make(ptr %out)
; CHECK-NEXT: ret void
define void @result_in_place(ptr dead_on_unwind noalias writable sret([32 x i8]) align 8 %out) {
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @caller_sees_it_on_unwinding(
; CHECK: call void @make{{.*}}(ptr %t
define void @caller_sees_it_on_unwinding(ptr noalias writable sret([32 x i8]) align 8 %out) {
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @destination_is_underaligned(
; CHECK: call void @make{{.*}}(ptr %t
define void @destination_is_underaligned(ptr dead_on_unwind noalias writable sret([32 x i8]) align 4 %out) {
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @call_sees_the_destination(
; CHECK: call void @make{{.*}}(ptr %t
define void @call_sees_the_destination(ptr dead_on_unwind noalias writable sret([32 x i8]) align 8 %out) {
  %t = alloca [32 x i8], align 8
  call void @make_from(ptr %t, ptr %out)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @destination_is_read_between(
; CHECK: call void @make{{.*}}(ptr %t
define void @destination_is_read_between(ptr dead_on_unwind noalias writable sret([32 x i8]) align 8 %out) {
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  call void @look(ptr %out)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @temporary_escapes(
; CHECK: call void @keep(ptr %t)
define void @temporary_escapes(ptr dead_on_unwind noalias writable sret([32 x i8]) align 8 %out) {
  %t = alloca [32 x i8], align 8
  call void @keep(ptr %t)
  call void @llvm.memcpy(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @readers_get_the_source(
; CHECK-NEXT: call void @look(ptr %from)
; CHECK-NEXT: call void @take({{.*}} %from)
define void @readers_get_the_source(ptr noalias align 8 %from) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr %from, i64 32, i1 false)
  call void @look(ptr %t)
  call void @take(ptr byval([32 x i8]) align 8 %t)
  ret void
}

; CHECK-LABEL: @reader_may_change_the_source(
; CHECK: call void @look(ptr %t)
define void @reader_may_change_the_source(ptr align 8 %from) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy(ptr %t, ptr %from, i64 32, i1 false)
  call void @look(ptr %t)
  ret void
}

; CHECK-LABEL: @moved(
; CHECK-NEXT: %t = alloca
; CHECK-NOT: memcpy
; CHECK: call void @make(ptr %t)
define void @moved() {
  %t = alloca [32 x i8], align 8
  %u = alloca [32 x i8], align 8
  store i8 1, ptr %t
  call void @llvm.memcpy(ptr %u, ptr %t, i64 32, i1 false)
  call void @make(ptr %u)
  call void @keep(ptr %u)
  ret void
}

; CHECK-LABEL: @source_is_still_needed(
; CHECK: memcpy
; CHECK: call void @make(ptr %u)
define void @source_is_still_needed() {
  %t = alloca [32 x i8], align 8
  %u = alloca [32 x i8], align 8
  store i8 1, ptr %t
  call void @llvm.memcpy(ptr %u, ptr %t, i64 32, i1 false)
  call void @make(ptr %u)
  call void @look(ptr %t)
  ret void
}

; CHECK-LABEL: @source_escapes(
; CHECK: memcpy
; CHECK: call void @make(ptr %u)
define void @source_escapes() {
  %t = alloca [32 x i8], align 8
  %u = alloca [32 x i8], align 8
  call void @keep(ptr %t)
  call void @llvm.memcpy(ptr %u, ptr %t, i64 32, i1 false)
  call void @make(ptr %u)
  ret void
}

; CHECK-LABEL: @moved_in_each_iteration(
; CHECK-NEXT: %t = alloca
; CHECK-NOT: memcpy
; CHECK: call void @make(ptr %t)
define void @moved_in_each_iteration(i1 %c) {
  %t = alloca [32 x i8], align 8
  %u = alloca [32 x i8], align 8
  br label %loop
loop:
  call void @llvm.lifetime.start(ptr %t)
  store i8 1, ptr %t
  call void @llvm.lifetime.start(ptr %u)
  call void @llvm.memcpy(ptr %u, ptr %t, i64 32, i1 false)
  call void @llvm.lifetime.end(ptr %t)
  call void @make(ptr %u)
  call void @llvm.lifetime.end(ptr %u)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @copied_in_each_iteration(
; CHECK: memcpy
; CHECK: call void @make(ptr %u)
define void @copied_in_each_iteration(i1 %c) {
  %t = alloca [32 x i8], align 8
  %u = alloca [32 x i8], align 8
  store i8 1, ptr %t
  br label %loop
loop:
  call void @llvm.lifetime.start(ptr %u)
  call void @llvm.memcpy(ptr %u, ptr %t, i64 32, i1 false)
  call void @make(ptr %u)
  call void @llvm.lifetime.end(ptr %u)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
