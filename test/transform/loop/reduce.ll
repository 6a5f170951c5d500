; RUN: hone -S -verify-each -passes=loop-reduce -mtriple=x86_64-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: hone -S -verify-each -passes=loop-reduce -mtriple=aarch64-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,POINTERS
; RUN: hone -S -verify-each -passes=loop-reduce -mtriple=nvptx64-nvidia-cuda %s | FileCheck %s --check-prefixes=CHECK,POINTERS,GPU

target datalayout = "e-i64:64-n32:64"

declare void @work()

; Only x86 adds an index and an offset in one access.
; CHECK-LABEL: @records(
; CHECK: loop:
; X86-NEXT: phi i64
; X86-NOT: phi
; POINTERS-COUNT-2: phi ptr
; CHECK-NOT: {{mul|\[24 x i8\]}}
; CHECK: exit:
define void @records(ptr noundef %a, ptr noundef %b, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %from = getelementptr [24 x i8], ptr %a, i64 %wide
  %to = getelementptr [24 x i8], ptr %b, i64 %wide
  %first = load i64, ptr %from
  store i64 %first, ptr %to
  %from.8 = getelementptr i8, ptr %from, i64 8
  %to.8 = getelementptr i8, ptr %to, i64 8
  %second = load i64, ptr %from.8
  store i64 %second, ptr %to.8
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @counts_down(
; X86: [[LEFT:%.*]] = phi i64 [ %n, %entry ]
; X86: [[FEWER:%.*]] = add i64 [[LEFT]], -1
; X86-NEXT: icmp ne i64 [[FEWER]], 0
define void @counts_down(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  call void @work()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The count may be so large that 16 times it wraps, so the pointer cannot take over the test.
; CHECK-LABEL: @count_too_large(
; CHECK-NOT: icmp ne ptr
; CHECK: icmp ne i64
define void @count_too_large(ptr noundef %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr [16 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  call void @work()
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The pointer may be poison if it is never used, and now ends the loop.
; CHECK-LABEL: @base_may_be_poison(
; GPU: freeze ptr %a
; GPU: icmp ne ptr
define void @base_may_be_poison(ptr %a, i1 %stores, ptr %log) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr [24 x i8], ptr %a, i64 %i
  br i1 %stores, label %then, label %latch
then:
  store ptr %p, ptr %log
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; What only an exit needs is computed after the loop.
; CHECK-LABEL: @exit_value(
; CHECK: loop:
; CHECK-NOT: mul
; CHECK: br i1
; CHECK: mul i64 {{.*}}, 7
define i64 @exit_value(ptr noundef %text) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %weight = mul i64 %i, 7
  store volatile i64 %i, ptr %text
  %next = add i64 %i, 1
  %more = load volatile i1, ptr %text
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %weight
}

; Any number can be an offset from a counter, the greatest and the least too.
; CHECK-LABEL: @extreme_offsets(
; X86: [[GREATEST:%.+]] = phi i64 [ 9223372036854775807, %entry ]
; X86: store volatile i64 [[GREATEST]]
; X86-NEXT: [[LEAST:%.+]] = add i64 [[GREATEST]], 1
; X86-NEXT: store volatile i64 [[LEAST]]
define void @extreme_offsets(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i8 %i to i64
  %greatest = add i64 %wide, 9223372036854775807
  store volatile i64 %greatest, ptr %p
  %least = add i64 %wide, -9223372036854775808
  store volatile i64 %least, ptr %p
  %next = add nsw i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
