; RUN: hone -verify-each -passes=memcpyopt -S %s | FileCheck %s

@table = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
@mutable = global [4 x i32] zeroinitializer, align 4

declare void @reads(ptr readonly captures(none))
declare void @compares(ptr readonly captures(address))

; CHECK-LABEL: @only_read(
; CHECK-NOT: alloca
; CHECK: getelementptr {{.*}} ptr @table
define i32 @only_read(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  call void @reads(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @written(
; CHECK: alloca
; CHECK: getelementptr {{.*}} ptr %slot
define i32 @written(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  store i32 0, ptr %slot
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @compared(
; CHECK: alloca
; CHECK: getelementptr {{.*}} ptr %slot
define i32 @compared(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  call void @compares(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @more_aligned(
; CHECK: alloca
; CHECK: getelementptr {{.*}} ptr %slot
define i32 @more_aligned(i64 %i) {
  %slot = alloca [4 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  call void @reads(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @source_changes(
; CHECK: alloca
; CHECK: getelementptr {{.*}} ptr %slot
define i32 @source_changes(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @mutable, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  store i32 0, ptr @mutable
  %v = load i32, ptr %p
  ret i32 %v
}
