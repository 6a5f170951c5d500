; RUN: hone -passes=globalopt -verify-each -S %s | FileCheck %s

; CHECK: @only_read = internal unnamed_addr constant
; CHECK: @printed = internal unnamed_addr constant
; CHECK: @written = internal unnamed_addr global
; CHECK: @exported = global
; CHECK: @handed_out = internal global
; CHECK: @listed = internal global
; CHECK: @in_aggregate = internal global
; CHECK: @selected = internal global
; CHECK: @from_outside = internal externally_initialized global
; CHECK: @device = internal global
@only_read = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@printed = internal global [2 x i8] c"a\00"
@written = internal global [4 x i32] zeroinitializer
@exported = global i32 0
@handed_out = internal global i32 0
@listed = internal global i32 0
@in_aggregate = internal global i32 0
@selected = internal global i32 0
@from_outside = internal externally_initialized global i32 0
@device = internal global i32 0
@list = global ptr @listed
@never_read = internal global [4 x i32] zeroinitializer
@keeps_alive = internal global ptr null

@certain = dso_local alias void (), ptr @target
@uncertain = weak dso_local alias void (), ptr @target
@preemptable_name = alias void (), ptr @target
@local_name = hidden alias void (), ptr @preemptable

declare void @print(ptr readonly captures(none))
declare void @keep(ptr readonly)

define { ptr } @uses(i64 %i, i1 %c, ptr %other) {
  %in = getelementptr i32, ptr @only_read, i64 %i
  %value = load i32, ptr %in
  %out = getelementptr i32, ptr @written, i64 %i
  store i32 %value, ptr %out
  load i32, ptr @written
  call void @print(ptr @printed)
  call void @keep(ptr @handed_out)
  %either = select i1 %c, ptr @selected, ptr %other
  store i32 1, ptr %either
  load i32, ptr @from_outside
  load volatile i32, ptr @device
  ret { ptr } { ptr @in_aggregate }
}

; CHECK-LABEL: @writes(
; CHECK-NEXT:    store ptr %memory, ptr @keeps_alive
; CHECK-NEXT:    ret void
define void @writes(i64 %i, ptr %memory) {
  %out = getelementptr i32, ptr @never_read, i64 %i
  store i32 1, ptr %out
  call void @llvm.memset.p0.i64(ptr @never_read, i8 0, i64 16, i1 false)
  store ptr %memory, ptr @keeps_alive
  ret void
}

; CHECK-LABEL: define dso_local void @target(
; CHECK-NEXT:    call void @target()
; CHECK-NEXT:    call void @uncertain()
define dso_local void @target() {
  call void @certain()
  call void @uncertain()
  ret void
}

; In a shared library, the program may replace any exported name, and no hidden one.
; CHECK-LABEL: define void @preemptable(
; CHECK-NEXT:    call void @local_name()
; CHECK-NEXT:    call void @preemptable_name()
define void @preemptable() {
  call void @local_name()
  call void @preemptable_name()
  ret void
}
