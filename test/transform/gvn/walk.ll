; RUN: hone -passes=walk -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @clobber()
declare i32 @pure(i32) memory(none)
declare i32 @together(i32) memory(none) convergent

; A folded branch takes its dead arm and the phi with it, in the same walk.
; CHECK-LABEL: @dead_arm(
; CHECK-NOT: call
; CHECK: ret i32 %x
define i32 @dead_arm(i32 %x) {
  %never = icmp ult i32 %x, 0
  br i1 %never, label %dead, label %join
dead:
  call void @clobber()
  br label %join
join:
  %extra = phi i32 [ 1, %dead ], [ 0, %0 ]
  %sum = add i32 %x, %extra
  ret i32 %sum
}

; CHECK-LABEL: @dead_irreducible_cycle(
; CHECK-NOT: add
; CHECK: ret i32 0
define i32 @dead_irreducible_cycle(i1 %c) {
  br i1 true, label %exit, label %fork
fork:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 0, %fork ], [ %y1, %b ]
  %x1 = add i32 %x, 1
  br label %b
b:
  %y = phi i32 [ 1, %fork ], [ %x1, %a ]
  %y1 = add i32 %y, 1
  br label %a
exit:
  ret i32 0
}

; CHECK-LABEL: @merged_values_lose_flags(
; CHECK-NEXT: %a = add i32 %x, %y
; CHECK-NEXT: mul i32 %a, %a
define i32 @merged_values_lose_flags(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %product = mul i32 %a, %b
  ret i32 %product
}

; CHECK-LABEL: @siblings_share_nothing(
; CHECK-COUNT-2: udiv
define i32 @siblings_share_nothing(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = udiv i32 %x, %y
  ret i32 %a
right:
  %b = udiv i32 %x, %y
  ret i32 %b
}

; CHECK-LABEL: @calls(
; CHECK: call i32 @pure
; CHECK-NOT: @pure
; CHECK-COUNT-2: call i32 @together
define i32 @calls(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %c = call i32 @together(i32 %a)
  %d = call i32 @together(i32 %b)
  %sum = add i32 %c, %d
  ret i32 %sum
}

; CHECK-LABEL: @load_across_harmless_arm(
; CHECK-NOT: load
; CHECK: ret i32 %v
define i32 @load_across_harmless_arm(ptr %p, ptr noalias %q, i1 %c, i32 %v) {
  store i32 %v, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 0, ptr %q
  br label %join
join:
  %read = load i32, ptr %p
  ret i32 %read
}

; CHECK-LABEL: @load_across_writing_arm(
; CHECK: ret i32 %read
define i32 @load_across_writing_arm(ptr %p, ptr %q, i1 %c, i32 %v) {
  store i32 %v, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 0, ptr %q
  br label %join
join:
  %read = load i32, ptr %p
  ret i32 %read
}

; CHECK-LABEL: @load_in_writing_loop(
; CHECK: ret i32 %read
define i32 @load_in_writing_loop(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br label %loop
loop:
  %read = load i32, ptr %p
  call void @clobber()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %read
}

; CHECK-LABEL: @stores_what_is_there(
; CHECK-NEXT: load volatile
; CHECK-NEXT: store i32 %w
; CHECK-NEXT: ret void
define void @stores_what_is_there(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  %w = load volatile i32, ptr %p
  store i32 %w, ptr %p
  ret void
}

; CHECK-LABEL: @bounded_operand(
; CHECK: small:
; CHECK-NEXT: %next = add nuw nsw i32 %x, 1
; CHECK-NEXT: %wide = zext nneg i32 %next to i64
; CHECK: large:
; CHECK-NEXT: %any = add i32 %x, 1
; CHECK-NEXT: sext
define i64 @bounded_operand(i32 %x) {
  %fits = icmp ult i32 %x, 100
  br i1 %fits, label %small, label %large
small:
  %next = add i32 %x, 1
  %wide = sext i32 %next to i64
  ret i64 %wide
large:
  %any = add i32 %x, 1
  %signed = sext i32 %any to i64
  ret i64 %signed
}

; CHECK-LABEL: @excluded_case(
; CHECK: switch
; CHECK-NEXT: i32 1, label %one
; CHECK-NEXT: ]
define i32 @excluded_case(i32 %x) {
  %fits = icmp ult i32 %x, 4
  br i1 %fits, label %choose, label %other
choose:
  switch i32 %x, label %other [ i32 1, label %one
                                i32 9, label %nine ]
one:
  ret i32 1
nine:
  ret i32 9
other:
  ret i32 0
}

; CHECK-LABEL: @dereferenced_pointer(
; CHECK: ret i1 false
define i1 @dereferenced_pointer(ptr %p) {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; CHECK-LABEL: @null_may_be_valid(
; CHECK: ret i1 %null
define i1 @null_may_be_valid(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; CHECK-LABEL: @idle_phis(
; CHECK-NOT: phi
; CHECK: ret i32 %x
define i32 @idle_phis(i32 %x, i1 %c) {
  br label %loop
loop:
  %same = phi i32 [ %x, %0 ], [ %again, %loop ]
  %unused = phi i32 [ 0, %0 ], [ %next, %loop ]
  %again = add i32 %same, 0
  %next = add i32 %unused, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %same
}

; CHECK-LABEL: @select_under_its_condition(
; CHECK: taken:
; CHECK-NEXT: ret ptr %p
; CHECK: other:
; CHECK-NEXT: ret ptr null
define ptr @select_under_its_condition(i1 %c, ptr %p) {
  %maybe = select i1 %c, ptr %p, ptr null
  br i1 %c, label %taken, label %other
taken:
  ret ptr %maybe
other:
  ret ptr %maybe
}

declare void @flag(i1)

; The last test moves up to the three-way comparison, where %less does not exist yet.
; CHECK-LABEL: @made_further_up(
; CHECK-NEXT: [[EARLY:%.+]] = icmp slt i32 %x, %y
; CHECK: = select i1 %c, i1 [[EARLY]],
define i1 @made_further_up(i32 %x, i32 %y, i32 %z, i1 %c, i1 %d) {
  %order = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
  %second = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %z)
  %third = call i8 @llvm.scmp.i8.i32(i32 %y, i32 %z)
  %inner = select i1 %c, i8 %order, i8 %second
  %less = icmp slt i32 %x, %y
  call void @flag(i1 %less)
  %outer = select i1 %d, i8 %inner, i8 %third
  %result = icmp slt i8 %outer, 0
  ret i1 %result
}

; Round a loop it moves down, and cannot stand for %less there.
; CHECK-LABEL: @made_further_down(
; CHECK: %less = icmp slt i32 %x, %y
; CHECK-NEXT: @flag(i1 %less)
define void @made_further_down(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %last = phi i8 [ 1, %entry ], [ %order, %loop ]
  %y = load volatile i32, ptr %p
  %was.less = icmp slt i8 %last, 0
  call void @flag(i1 %was.less)
  %less = icmp slt i32 %x, %y
  call void @flag(i1 %less)
  %order = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
  br label %loop
}
