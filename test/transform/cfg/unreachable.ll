; RUN: hone -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare void @work()
declare void @stop() noreturn
declare void @llvm.assume(i1)

; CHECK-LABEL: @after_noreturn(
; CHECK-NEXT: call void @stop()
; CHECK-NEXT: unreachable
define void @after_noreturn() {
  call void @stop()
  call void @work()
  ret void
}

; CHECK-LABEL: @fact_is_kept(
; CHECK-NEXT: %small = icmp ult i32 %x, 8
; CHECK-NEXT: call void @llvm.assume(i1 %small)
; CHECK-NEXT: ret i32 %x
define i32 @fact_is_kept(i32 %x, ptr %p) {
  %small = icmp ult i32 %x, 8
  br i1 %small, label %fine, label %never
never:
  store i32 1, ptr %p
  call void @llvm.assume(i1 false)
  br label %fine
fine:
  ret i32 %x
}

; The call may end the program before the store.
; CHECK-LABEL: @call_before_null_store(
; CHECK: br i1 %c
; CHECK: call void @work()
; CHECK-NEXT: unreachable
define void @call_before_null_store(i1 %c) {
  br i1 %c, label %bad, label %fine
bad:
  call void @work()
  store i8 0, ptr null
  br label %fine
fine:
  ret void
}

; CHECK-LABEL: @null_may_be_meant(
; CHECK-NEXT: store volatile i8 0, ptr null
; CHECK-NEXT: store i8 0, ptr addrspace(3) null
; CHECK-NEXT: ret void
define void @null_may_be_meant() {
  store volatile i8 0, ptr null
  store i8 0, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: @null_by_phi(
; CHECK-NOT: br
; CHECK: load i32, ptr %p
define i32 @null_by_phi(i1 %c, ptr %p) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @work()
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %some ]
  %v = load i32, ptr %q
  ret i32 %v
}
