; RUN: hone -passes='simplifycfg<hoist-common-insts;sink-common-insts>' -verify-each -S %s | FileCheck %s

declare void @work(i32)
declare void @other()
declare void @barrier() convergent

; CHECK-LABEL: @hoisted_code_keeps_common_promises(
; CHECK-NEXT: load i32, ptr %p, align 1
; CHECK-NEXT: add nuw i32
; CHECK-NEXT: call void @work
; CHECK-NEXT: br i1 %c
define void @hoisted_code_keeps_common_promises(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, align 4
  %x1 = add nuw nsw i32 %x, 1
  call void @work(i32 %x1)
  call void @other()
  ret void
b:
  %y = load i32, ptr %p, align 1
  %y1 = add nuw i32 %y, 1
  call void @work(i32 %y1)
  ret void
}

; CHECK-LABEL: @store_stays_after_load(
; CHECK-NEXT: br i1 %c
define void @store_stays_after_load(i1 %c, ptr %p, ptr %q, ptr %r) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %q
  store i32 0, ptr %p
  call void @work(i32 %x)
  call void @other()
  ret void
b:
  %y = load i32, ptr %r
  store i32 0, ptr %p
  call void @work(i32 %y)
  ret void
}

; CHECK-LABEL: @store_sinks_with_its_address(
; CHECK: [[V:%.*]] = phi i32
; CHECK-NEXT: [[P:%.*]] = getelementptr i8, ptr %p, i64 8
; CHECK-NEXT: store i32 [[V]], ptr [[P]]
define void @store_sinks_with_its_address(i1 %c, ptr %p, i32 %x) {
  br i1 %c, label %a, label %b
a:
  call void @other()
  %pa = getelementptr inbounds i8, ptr %p, i64 8
  store i32 1, ptr %pa
  ret void
b:
  %pb = getelementptr i8, ptr %p, i64 8
  store i32 %x, ptr %pb
  ret void
}

; CHECK-LABEL: @constant_arguments_stay(
; CHECK: call void @work(i32 1)
; CHECK: call void @work(i32 2)
define void @constant_arguments_stay(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @work(i32 1)
  ret void
b:
  call void @work(i32 2)
  ret void
}

; CHECK-LABEL: @convergent_calls_stay(
; CHECK-COUNT-2: call void @barrier()
define void @convergent_calls_stay(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @barrier()
  ret void
b:
  call void @barrier()
  ret void
}

; CHECK-LABEL: @nomerge_calls_stay(
; CHECK-COUNT-2: call void @other()
define void @nomerge_calls_stay(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @other() nomerge
  ret void
b:
  call void @other() nomerge
  ret void
}

; CHECK-LABEL: @phi_is_reused(
; CHECK: [[V:%.*]] = phi i32
; CHECK-NEXT: store i32 [[V]], ptr %p
; CHECK-NEXT: ret i32 [[V]]
define i32 @phi_is_reused(i1 %c, ptr %p, i32 %x, i32 %y) {
  br i1 %c, label %a, label %b
a:
  call void @other()
  store i32 %x, ptr %p
  ret i32 %x
b:
  store i32 %y, ptr %p
  ret i32 %y
}
