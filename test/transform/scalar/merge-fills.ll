; RUN: hone -passes=merge-fills -verify-each -S %s | FileCheck %s

declare void @work()

; CHECK-LABEL: @fields(
; CHECK-NOT:     store i32 0
; CHECK:         store i32 7
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 20, i1 false)
; CHECK-NEXT:    ret
define void @fields(ptr %p) {
  %at8 = getelementptr i8, ptr %p, i64 8
  %at16 = getelementptr i8, ptr %p, i64 16
  %at20 = getelementptr i8, ptr %p, i64 20
  store i32 0, ptr %at16
  store i32 7, ptr %at20
  store ptr null, ptr %p, align 8
  store double 0.0, ptr %at8
  ret void
}

; CHECK-LABEL: @fill_and_store(
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 1 %p, i8 %byte, i64 11, i1 false)
; CHECK-NEXT:    ret
define void @fill_and_store(ptr %p, i8 %byte) {
  %at1 = getelementptr i8, ptr %p, i64 1
  call void @llvm.memset.p0.i64(ptr %at1, i8 %byte, i64 10, i1 false)
  store i8 %byte, ptr %p
  ret void
}

; CHECK-LABEL: @gap(
; CHECK-NOT:     memset
define void @gap(ptr %p) {
  %at9 = getelementptr i8, ptr %p, i64 9
  store i64 0, ptr %p
  store i64 0, ptr %at9
  ret void
}

; CHECK-LABEL: @other_byte(
; CHECK-NOT:     memset
define void @other_byte(ptr %p) {
  %at8 = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  store i64 -1, ptr %at8
  ret void
}

; CHECK-LABEL: @overwritten(
; CHECK-NOT:     memset
define void @overwritten(ptr %p) {
  %at8 = getelementptr i8, ptr %p, i64 8
  %at12 = getelementptr i8, ptr %p, i64 12
  store i64 0, ptr %p
  store i64 0, ptr %at8
  store i64 5, ptr %at12
  ret void
}

; CHECK-LABEL: @interrupted(
; CHECK-NOT:     memset
define i64 @interrupted(ptr %p, ptr %q) {
  %at8 = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  store i64 1, ptr %q
  store i64 0, ptr %at8
  %seen = load i64, ptr %q
  store i64 0, ptr %p
  call void @work()
  store i64 0, ptr %at8
  store volatile i64 0, ptr %p
  ret i64 %seen
}

; CHECK-LABEL: @freestanding(
; CHECK-NOT:     memset
; CHECK:         ret void
define void @freestanding(ptr %p) "no-builtins" {
  %at8 = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  store i64 0, ptr %at8
  ret void
}
