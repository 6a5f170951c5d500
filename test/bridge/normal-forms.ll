; What comes back in another form.
; RUN: hone -force-round-trip -verify-each -passes=verify -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

%record = type { i32, [10 x { i16, i64 }] }

; CHECK: @lost = global ptr blockaddress(@unreachable_label, %never)
@lost = global ptr blockaddress(@unreachable_label, %never)

; CHECK-LABEL: @address(
; CHECK-NEXT: [[A:%.*]] = getelementptr inbounds i8, ptr %p, i64 176
; CHECK-NEXT: [[B:%.*]] = getelementptr inbounds [16 x i8], ptr [[A]], i32 %i
; CHECK-NEXT: %field = getelementptr inbounds i8, ptr [[B]], i64 8
; CHECK-NEXT: ret ptr %field
define ptr @address(ptr %p, i32 %i) {
  %same = getelementptr %record, ptr %p, i64 0, i32 0
  %field = getelementptr inbounds %record, ptr %same, i64 1, i32 1, i32 %i, i32 1
  ret ptr %field
}

; CHECK-LABEL: @nested_member(
; CHECK-NEXT: [[INNER:%.*]] = extractvalue { i8, [2 x i32] } %whole, 1
; CHECK-NEXT: [[NEW:%.*]] = insertvalue [2 x i32] [[INNER]], i32 %v, 0
; CHECK-NEXT: %result = insertvalue { i8, [2 x i32] } %whole, [2 x i32] [[NEW]], 1
define { i8, [2 x i32] } @nested_member({ i8, [2 x i32] } %whole, i32 %v) {
  %result = insertvalue { i8, [2 x i32] } %whole, i32 %v, 1, 0
  ret { i8, [2 x i32] } %result
}

; CHECK-LABEL: @unreachable_label(
; CHECK-NEXT: ret i32 0
; CHECK: never:
; CHECK-NEXT: unreachable
; CHECK-NEXT: }
define i32 @unreachable_label() {
  ret i32 0
never:
  %self = add i32 %self, 1
  br label %after
after:
  ret i32 %self
}

; CHECK-LABEL: @scopes(
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata [[LIST:![0-9]+]])
; CHECK-NEXT: load i32, ptr %p, align 4, !alias.scope [[LIST]]
; CHECK-NEXT: store i32 %v, ptr %q, align 4, !noalias [[LIST]]
define void @scopes(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  store i32 %v, ptr %q, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
