; Facts hold where their edge or assume dominates, and nowhere else.
; RUN: hone -S -passes=gvn %s | FileCheck %s

declare void @use(i32)
declare void @flag(i1)
declare i1 @again()

; CHECK-LABEL: @both_hold(
; CHECK: yes:
; CHECK-NEXT: @use(i32 3)
; CHECK-NEXT: @flag(i1 true)
; CHECK: no:
; CHECK-NEXT: @use(i32 %x)
; CHECK-NEXT: @flag(i1 %other)
define void @both_hold(i32 %x, i1 %other) {
  %three = icmp eq i32 %x, 3
  %both = select i1 %other, i1 %three, i1 false
  br i1 %both, label %yes, label %no
yes:
  call void @use(i32 %x)
  call void @flag(i1 %other)
  ret void
no:
  call void @use(i32 %x)
  call void @flag(i1 %other)
  ret void
}

; CHECK-LABEL: @neither_holds(
; CHECK: yes:
; CHECK-NEXT: @flag(i1 %a)
; CHECK: no:
; CHECK-NEXT: @flag(i1 false)
; CHECK-NEXT: @flag(i1 true)
define void @neither_holds(i1 %a, i1 %b) {
  %not = xor i1 %b, true
  %either = or i1 %a, %not
  br i1 %either, label %yes, label %no
yes:
  call void @flag(i1 %a)
  ret void
no:
  call void @flag(i1 %a)
  call void @flag(i1 %b)
  ret void
}

; CHECK-LABEL: @cases(
; CHECK: other:
; CHECK-NEXT: @flag(i1 false)
; CHECK-NEXT: icmp eq i32 %x, 4
; CHECK: one:
; CHECK-NEXT: @use(i32 1)
; CHECK: shared:
; CHECK-NEXT: @use(i32 %x)

define void @cases(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %one
                                i32 2, label %shared
                                i32 3, label %shared ]
one:
  call void @use(i32 %x)
  ret void
shared:
  call void @use(i32 %x)
  ret void
other:
  %two = icmp eq i32 %x, 2
  call void @flag(i1 %two)
  %four = icmp eq i32 %x, 4
  call void @flag(i1 %four)
  ret void
}

; CHECK-LABEL: @orders(
; CHECK: @flag(i1 true)
; CHECK-NEXT: icmp ult
define void @orders(i32 %a, i32 %b) {
  %le = icmp sle i32 %a, %b
  %ne = icmp ne i32 %b, %a
  %less = and i1 %le, %ne
  call void @llvm.assume(i1 %less)
  %gt = icmp sgt i32 %b, %a
  call void @flag(i1 %gt)
  %below = icmp ult i32 %a, %b
  call void @flag(i1 %below)
  ret void
}

; CHECK-LABEL: @floats(
; CHECK: @flag(i1 true)
; CHECK-NEXT: fcmp oge
define void @floats(float %a, float %b) {
  %less = fcmp olt float %a, %b
  br i1 %less, label %exit, label %not
not:
  %uge = fcmp ule float %b, %a
  call void @flag(i1 %uge)
  %oge = fcmp oge float %a, %b
  call void @flag(i1 %oge)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @ranges(
; CHECK: @flag(i1 true)
; CHECK-NEXT: icmp ult i64 %scaled, 76
define void @ranges(i32 %x) {
  %shifted = add i32 %x, -10
  %inside = icmp ult i32 %shifted, 10
  call void @llvm.assume(i1 %inside)
  %wide = zext i32 %x to i64
  %scaled = shl i64 %wide, 2
  %fits = icmp ult i64 %scaled, 77
  call void @flag(i1 %fits)
  %tight = icmp ult i64 %scaled, 76
  call void @flag(i1 %tight)
  ret void
}

; CHECK-LABEL: @every_edge(
; CHECK: join:
; CHECK-NEXT: @flag(i1 false)
; CHECK-NEXT: icmp slt i32 %x, 1
define void @every_edge(i32 %x) {
  %low = icmp slt i32 %x, 0
  br i1 %low, label %join, label %next
next:
  %high = icmp sgt i32 %x, 99
  br i1 %high, label %join, label %exit
join:
  %middle = icmp eq i32 %x, 50
  call void @flag(i1 %middle)
  %negative = icmp slt i32 %x, 1
  call void @flag(i1 %negative)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @on_a_phis_edge(
; CHECK: ret i32 %x
define i32 @on_a_phis_edge(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %work
work:
  call void @use(i32 1)
  br label %join
join:
  %v = phi i32 [ 0, %entry ], [ %x, %work ]
  ret i32 %v
}

; Under the fact `%in` is `%y + 1`. That says nothing about `%out`.
; CHECK-LABEL: @fact_stays_in_scope(
; CHECK: ret i32 %x
define i32 @fact_stays_in_scope(i32 %x, i32 %y) {
  %same = icmp eq i32 %x, %y
  br i1 %same, label %equal, label %join
equal:
  %in = add i32 %y, 1
  call void @use(i32 %in)
  br label %join
join:
  %out = add i32 %x, 1
  %back = sub i32 %out, 1
  ret i32 %back
}

; In the first round the assume says that `%x` is 0.
; CHECK-LABEL: @fact_changes(
; CHECK-NOT: @use(i32 0)
; CHECK: @use(i32 %x)
define void @fact_changes(i32 %x) {
entry:
  br label %loop
loop:
  %bound = phi i32 [ 1, %entry ], [ %twice, %loop ]
  %below = icmp ult i32 %x, %bound
  %twice = mul i32 %bound, 2
  %first = icmp eq i32 %bound, 1
  %zero = icmp eq i32 %x, 0
  %fact = select i1 %first, i1 %zero, i1 %below
  call void @llvm.assume(i1 %fact)
  call void @use(i32 %x)
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @not_before_the_assume(
; CHECK-NEXT: @flag(i1 %c)
; CHECK-NEXT: @llvm.assume(i1 %c)
; CHECK-NEXT: @flag(i1 true)
; CHECK-NEXT: unreachable
define void @not_before_the_assume(i1 %c) {
  call void @flag(i1 %c)
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 %c)
  call void @flag(i1 %c)
  %not = xor i1 %c, true
  call void @llvm.assume(i1 %not)
  call void @use(i32 0)
  ret void
}

; Only the first sum promises not to wrap, so its range says nothing about the second.
; CHECK-LABEL: @range_of_a_duplicate(
; CHECK: %promised = add i8
; CHECK: icmp sgt i8 %promised, 0
define i1 @range_of_a_duplicate(i8 %x, ptr %p) {
  %positive = icmp sgt i8 %x, 0
  call void @llvm.assume(i1 %positive)
  %promised = add nsw i8 %x, 1
  store i8 %promised, ptr %p
  %wraps = add i8 %x, 1
  %still = icmp sgt i8 %wraps, 0
  ret i1 %still
}

; Where %x is the highest number the sum is poison, so it cannot stand for the constant that it would wrap to.
; CHECK-LABEL: @wraps_by_hand(
; CHECK: %result = phi i32 [ -2147483648, %highest ], [ %sum, %entry ]
define i32 @wraps_by_hand(i32 %x) {
entry:
  %sum = add nsw i32 %x, 1
  %is.highest = icmp eq i32 %x, 2147483647
  br i1 %is.highest, label %highest, label %join
highest:
  br label %join
join:
  %result = phi i32 [ -2147483648, %highest ], [ %sum, %entry ]
  ret i32 %result
}

; Both uses of frozen poison must see one value.
; CHECK-LABEL: @frozen_before_the_test(
; CHECK: highest:
; CHECK-NEXT: ret i32 %frozen
define i32 @frozen_before_the_test(i32 %x) {
  %sum = add nsw i32 %x, 1
  %frozen = freeze i32 %sum
  call void @use(i32 %frozen)
  %is.highest = icmp eq i32 %x, 2147483647
  br i1 %is.highest, label %highest, label %other
highest:
  ret i32 %frozen
other:
  ret i32 0
}
