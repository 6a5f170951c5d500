; RUN: hone -passes=globaldce -S %s | FileCheck %s --implicit-check-not=dead_
; RUN: hone -passes=elim-avail-extern -S %s | FileCheck %s --check-prefix=AVAILABLE
; RUN: hone -passes=strip-dead-prototypes -S %s | FileCheck %s --check-prefix=STRIP --implicit-check-not=@dead_prototype

$pair = comdat any
$dead_pair = comdat any

; CHECK: @table = global
; CHECK: @kept_by_list = internal
; CHECK: @kept_by_comdat = linkonce_odr
; AVAILABLE: @elsewhere_value = external constant i32{{$}}
@table = global [1 x ptr] [ptr @alias]
@kept_by_list = internal global i32 0
@kept_by_comdat = linkonce_odr global i32 0, comdat($pair)
@dead_member = linkonce_odr global i32 0, comdat($dead_pair)
@dead_table = internal constant ptr @dead_cycle
@elsewhere_value = available_externally constant i32 4
@llvm.used = appending global [1 x ptr] [ptr @kept_by_list], section "llvm.metadata"

; CHECK: @alias = internal alias
@alias = internal alias i32 (), ptr @aliased
@dead_alias = internal alias i32 (), ptr @aliased

; CHECK: define internal i32 @aliased(
define internal i32 @aliased() {
  call void @pair()
  call void @elsewhere()
  %value = load i32, ptr @elsewhere_value
  ret i32 %value
}

; CHECK: define linkonce_odr void @pair(
define linkonce_odr void @pair() comdat {
  ret void
}

; CHECK: define weak void @unused_but_weak(
define weak void @unused_but_weak() {
  ret void
}

; CHECK: define available_externally void @elsewhere(
; AVAILABLE: declare void @elsewhere()
define available_externally void @elsewhere() {
  ret void
}

define linkonce_odr void @dead_pair() comdat {
  ret void
}

; STRIP: define internal void @dead_cycle(
define internal void @dead_cycle() {
  call void @dead_callee(ptr @dead_table)
  ret void
}

; STRIP: declare void @dead_callee(
declare void @dead_callee(ptr)
declare void @dead_prototype()
