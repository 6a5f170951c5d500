; RUN: hone -passes=mem2reg -verify-each -S %s | FileCheck %s --implicit-check-not=alloca --implicit-check-not='= phi'

declare void @use(i32)
declare void @keep(ptr)

; CHECK-LABEL: @one_block(
; CHECK-NEXT: call void @use(i32 undef)
; CHECK-NEXT: call void @use(i32 %a)
; CHECK-NEXT: ret i32 %b
define i32 @one_block(i32 %a, i32 %b) {
  %x = alloca i32
  %unset = load i32, ptr %x
  call void @use(i32 %unset)
  store i32 %a, ptr %x
  %first = load i32, ptr %x
  call void @use(i32 %first)
  store atomic i32 %b, ptr %x seq_cst, align 4
  %second = load i32, ptr %x
  ret i32 %second
}

; Only the slot that is read after the join, and differs there, gets a phi.
; CHECK-LABEL: @pruned(
; CHECK: %live = phi i32 [ 1, %entry ], [ 2, %then ]
; CHECK-NEXT: %sum = add i32 %live, %a
define i32 @pruned(i1 %c, i32 %a) {
entry:
  %live = alloca i32
  %dead = alloca i32
  %same = alloca i32
  store i32 1, ptr %live
  store i32 1, ptr %dead
  store i32 %a, ptr %same
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %live
  store i32 2, ptr %dead
  store i32 %a, ptr %same
  br label %join
join:
  %l = load i32, ptr %live
  %s = load i32, ptr %same
  %sum = add i32 %l, %s
  ret i32 %sum
}

; CHECK-LABEL: @swapped_in_a_loop(
; CHECK: %x = phi i32 [ 1, %entry ], [ %y, %loop ]
; CHECK-NEXT: %y = phi i32 [ 2, %entry ], [ %x, %loop ]
; CHECK: ret i32 %y
define i32 @swapped_in_a_loop(i1 %c) {
entry:
  %x = alloca i32
  %y = alloca i32
  store i32 1, ptr %x
  store i32 2, ptr %y
  br label %loop
loop:
  %oldx = load i32, ptr %x
  %oldy = load i32, ptr %y
  store i32 %oldy, ptr %x
  store i32 %oldx, ptr %y
  br i1 %c, label %loop, label %exit
exit:
  %result = load i32, ptr %x
  ret i32 %result
}

; A load before the only store sees the last iteration's value, unless the lifetime began anew.
; CHECK-LABEL: @read_before_the_store(
; CHECK: %kept = phi i32 [ undef, %entry ], [ %a, %loop ]
; CHECK-NEXT: call void @use(i32 %kept)
; CHECK-NEXT: call void @use(i32 undef)
define void @read_before_the_store(i1 %c, i32 %a) {
entry:
  %kept = alloca i32
  %scoped = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start(ptr %scoped)
  %k = load i32, ptr %kept
  call void @use(i32 %k)
  %s = load i32, ptr %scoped
  call void @use(i32 %s)
  store i32 %a, ptr %kept
  store i32 %a, ptr %scoped
  call void @llvm.lifetime.end(ptr %scoped)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @address_in_another_slot(
; CHECK-NEXT: ret i32 7
define i32 @address_in_another_slot() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %address = load ptr, ptr %p
  store i32 7, ptr %address
  %result = load i32, ptr %x
  ret i32 %result
}

; CHECK-LABEL: @must_stay(
; CHECK-NEXT: %passed = alloca
; CHECK-NEXT: %published = alloca
; CHECK-NEXT: %volatile = alloca
; CHECK-NEXT: %punned = alloca
define float @must_stay(ptr %out) {
  %passed = alloca i32
  %published = alloca ptr
  %volatile = alloca i32
  %punned = alloca i32
  call void @keep(ptr %passed)
  store ptr %published, ptr %out
  store volatile i32 1, ptr %volatile
  store i32 1, ptr %punned
  %result = load float, ptr %punned
  ret float %result
}
