; A small copy becomes one integer, which neither padding nor a poison member may spoil.
; RUN: hone -S -verify-each -O2 %s | FileCheck %s

define internal void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}

; CHECK-LABEL: @padding(
; CHECK-NEXT: ret i8 1
define i8 @padding() {
  %from = alloca [2 x i8]
  %copy = alloca [2 x i8]
  store i8 1, ptr %from
  call void @copy(ptr %copy, ptr %from)
  %tag = load i8, ptr %copy
  ret i8 %tag
}

; CHECK-LABEL: @poison_member(
; CHECK-NEXT: ret i8 1
define i8 @poison_member() {
  %from = alloca [2 x i8]
  %copy = alloca [2 x i8]
  call void @fill(ptr %from, i8 poison)
  call void @copy(ptr %copy, ptr %from)
  %tag = load i8, ptr %copy
  ret i8 %tag
}

define linkonce_odr void @fill(ptr %pair, i8 %payload) {
  store i8 1, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 1
  store i8 %payload, ptr %second
  ret void
}
