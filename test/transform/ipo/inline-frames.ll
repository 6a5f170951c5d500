; What becomes of the callee's stack frame.
; RUN: hone -passes=always-inline -verify-each -S %s | FileCheck %s

declare void @use(ptr)

define internal void @has_slot(i1 %c) alwaysinline {
  %slot = alloca i64
  br i1 %c, label %yes, label %no
yes:
  call void @use(ptr %slot)
  br label %no
no:
  ret void
}

; Both slots end up in the entry block, though the caller's stood after the call.
; CHECK-LABEL: @static_slots(
; CHECK-DAG:     %own = alloca i32
; CHECK-DAG:     %slot = alloca i64
; CHECK:         call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT:    br i1 %c
; CHECK:         call void @llvm.lifetime.end.p0(ptr %slot)
; CHECK-NEXT:    call void @use(ptr %own)
define void @static_slots(i1 %c) {
  call void @has_slot(i1 %c)
  %own = alloca i32
  call void @use(ptr %own)
  ret void
}

define internal void @grows_stack(i64 %n) alwaysinline {
  %buffer = alloca i8, i64 %n
  call void @use(ptr %buffer)
  ret void
}

; CHECK-LABEL: @dynamic_slot(
; CHECK-NEXT:    [[TOP:%.*]] = call ptr @llvm.stacksave.p0()
; CHECK-NEXT:    %buffer = alloca i8, i64 %n
; CHECK-NEXT:    call void @use(ptr %buffer)
; CHECK-NEXT:    call void @llvm.stackrestore.p0(ptr [[TOP]])
define void @dynamic_slot(i64 %n) {
  call void @grows_stack(i64 %n)
  ret void
}

define internal void @changes_its_copy(ptr byval([3 x i64]) align 16 %copy) alwaysinline {
  store i64 0, ptr %copy
  ret void
}

; CHECK-LABEL: @by_value(
; CHECK-NEXT:    [[COPY:%.*]] = alloca [3 x i64], align 16
; CHECK:         call void @llvm.memcpy.p0.p0.i64(ptr align 16 [[COPY]], ptr {{.*}}%p, i64 24, i1 false)
; CHECK-NEXT:    store i64 0, ptr [[COPY]]
define void @by_value(ptr %p) {
  call void @changes_its_copy(ptr byval([3 x i64]) align 16 %p)
  ret void
}

define internal void @forwards(ptr %p) alwaysinline {
  tail call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: @tail_markers(
; CHECK:         {{^}}  call void @use(ptr %own)
; CHECK-NEXT:    tail call void @use(ptr %p)
define void @tail_markers(ptr %p) {
  %own = alloca i32
  call void @forwards(ptr %own)
  tail call void @forwards(ptr %p)
  ret void
}
