; RUN: hone -passes='loop-idiom' -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)

; All bytes are the same.
; CHECK-LABEL: @fill(
; CHECK: [[SIZE:%.+]] = mul i64 %n, 4
; CHECK: @llvm.memset{{.*}}%p, i8 -1, i64 [[SIZE]]
; CHECK-NOT: store
define void @fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 -1, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The call starts at the last address.
; CHECK-LABEL: @fill_down(
; CHECK: [[AT:%.+]] = getelementptr i8, ptr %p, i64 12
; CHECK: @llvm.memset{{.*}}[[AT]], i8 0, i64 28
define void @fill_down(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 9, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add i64 %i, -1
  %more = icmp ne i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Two stores cover the stride.
; CHECK-LABEL: @fields(
; CHECK: @llvm.memset{{.*}}%p, i8 0, i64 80
; CHECK-NOT: store
define void @fields(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  store i32 0, ptr %second
  %next = add nuw i64 %i, 2
  %more = icmp ne i64 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One does not.
; CHECK-LABEL: @gaps(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @gaps(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add nuw i64 %i, 2
  %more = icmp ne i64 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The bytes differ.
; CHECK-LABEL: @pattern(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @pattern(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The call may look at the array, or not return.
; CHECK-LABEL: @watched(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @watched(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  call void @use(i64 %i)
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It would call itself.
; CHECK-LABEL: @memset(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @memset(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; There may be no library.
; CHECK-LABEL: @freestanding(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @freestanding(ptr %p, i64 %n) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The arrays are apart.
; CHECK-LABEL: @copy(
; CHECK: @llvm.memcpy{{.*}}%p, ptr align 4 %q
define void @copy(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; These may not be.
; CHECK-LABEL: @may_overlap(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @may_overlap(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each element is read before it is overwritten.
; CHECK-LABEL: @shift(
; CHECK: @llvm.memmove
define void @shift(ptr %p, i64 %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each element is read after it is overwritten.
; CHECK-LABEL: @smear(
; CHECK-NOT: @llvm.mem
; CHECK: store
define void @smear(ptr %p, i64 %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 -4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each row is filled with one byte of the source, which is no copy.
; CHECK-LABEL: @rows(
; CHECK-NOT: @llvm.mem
; CHECK: loop:
; CHECK: @llvm.memset{{.*}}%row, i8 %byte, i64 16
define void @rows(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds [16 x i8], ptr %from, i64 %i
  %row = getelementptr inbounds [16 x i8], ptr %to, i64 %i
  %byte = load i8, ptr %source
  call void @llvm.memset.p0.i64(ptr %row, i8 %byte, i64 16, i1 false)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The loop reads an element, which a fill before it would have overwritten too early.
; CHECK-LABEL: @reads_while_filling(
; CHECK-NOT: call
; CHECK: store i32 0
define i32 @reads_while_filling(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %seen = load i32, ptr %q
  %total = add i32 %sum, %seen
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}
