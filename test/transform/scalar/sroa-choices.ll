; Accesses through a select or a phi of addresses.
; RUN: hone -passes='sroa<modify-cfg>' -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,MODIFY --implicit-check-not=alloca
; RUN: hone -passes='sroa<preserve-cfg>' -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,PRESERVE --implicit-check-not=alloca

declare void @keep(ptr)

; CHECK-LABEL: @nested_selects(
; CHECK-NEXT: [[INNER:%.+]] = select i1 %c, i32 1, i32 2
; CHECK-NEXT: [[OUTER:%.+]] = select i1 %d, i32 [[INNER]], i32 3
; CHECK-NEXT: ret i32 [[OUTER]]
define i32 @nested_selects(i1 %c, i1 %d) {
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  store i32 1, ptr %x
  store i32 2, ptr %y
  store i32 3, ptr %z
  %inner = select i1 %c, ptr %x, ptr %y
  %outer = select i1 %d, ptr %inner, ptr %z
  %result = load i32, ptr %outer
  ret i32 %result
}

; CHECK-LABEL: @other_address_may_trap(
; MODIFY-NEXT: %late = alloca
; MODIFY-NEXT: br i1 %c
; MODIFY: [[V:%.+]] = load i32, ptr %p
; MODIFY: phi i32 [ 1, %{{.+}} ], [ [[V]], %{{.+}} ]
; PRESERVE-NEXT: %x = alloca
; PRESERVE: %late = alloca
define i32 @other_address_may_trap(i1 %c, ptr %p) {
  %x = alloca i32
  store i32 1, ptr %x
  %chosen = select i1 %c, ptr %x, ptr %p
  %result = load i32, ptr %chosen
  %late = alloca i32
  call void @keep(ptr %late)
  ret i32 %result
}

; CHECK-LABEL: @store_through_select(
; MODIFY: store i32 2, ptr %p
; MODIFY: phi i32 [ 2, %{{.+}} ], [ 1, %{{.+}} ]
; PRESERVE-NEXT: %x = alloca
define i32 @store_through_select(i1 %c, ptr dereferenceable(4) %p) {
  %x = alloca i32
  store i32 1, ptr %x
  %chosen = select i1 %c, ptr %x, ptr %p
  store i32 2, ptr %chosen
  %result = load i32, ptr %x
  ret i32 %result
}

; CHECK-LABEL: @phi(
; CHECK: other:
; CHECK-NEXT: [[V:%.+]] = load i32, ptr %p
; CHECK: phi i32 [ 1, %entry ], [ [[V]], %other ]
define i32 @phi(i1 %c, ptr %p) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %x, %entry ], [ %p, %other ]
  %result = load i32, ptr %chosen
  ret i32 %result
}

; CHECK-LABEL: @written_after_the_phi(
; CHECK: %x = alloca
define i32 @written_after_the_phi(i1 %c, ptr %p) {
entry:
  %x = alloca i32
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %x, %entry ], [ %p, %other ]
  store i32 1, ptr %x
  %result = load i32, ptr %chosen
  ret i32 %result
}

; CHECK-LABEL: @load_would_run_on_another_path(
; CHECK: %x = alloca
define i32 @load_would_run_on_another_path(i1 %c, ptr %p) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %p, %entry ], [ %x, %other ]
  %result = load i32, ptr %chosen
  ret i32 %result
}
