; RUN: hone -passes='simplifycfg<switch-range-to-icmp;switch-to-arithmetic>' -verify-each -S %s | FileCheck %s
target datalayout = "n8:16:32:64"

declare void @work(i32)

; The repeated test of 3 cannot succeed.
; CHECK-LABEL: @compare_chain(
; CHECK-NEXT: switch i32 %x, label %exit [
; CHECK-NEXT: i32 3, label %a
; CHECK-NEXT: i32 8, label %b
; CHECK-NEXT: ]
define void @compare_chain(i32 %x) {
  %is3 = icmp eq i32 %x, 3
  br i1 %is3, label %a, label %second
second:
  %not8 = icmp ne i32 %x, 8
  br i1 %not8, label %third, label %b
third:
  %again = icmp eq i32 %x, 3
  br i1 %again, label %b, label %exit
a:
  call void @work(i32 1)
  br label %exit
b:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @disjunction(
; CHECK-NEXT: switch i8 %x, label %exit [
; CHECK-COUNT-3: label %space
define void @disjunction(i8 %x) {
  %a = icmp eq i8 %x, 32
  %b = icmp eq i8 %x, 9
  %c = icmp eq i8 %x, 13
  %ab = or i1 %a, %b
  %any = select i1 %ab, i1 true, i1 %c
  br i1 %any, label %space, label %exit
space:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @wrapping_range(
; CHECK-NEXT: [[I:%.*]] = add i8 %x, 1
; CHECK-NEXT: [[C:%.*]] = icmp ult i8 [[I]], 3
; CHECK-NEXT: br i1 [[C]], label %near, label %exit
define void @wrapping_range(i8 %x) {
  switch i8 %x, label %exit [ i8 1, label %near
                              i8 -1, label %near
                              i8 0, label %near ]
near:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @known_bits(
; CHECK: [[C:%.*]] = icmp eq i32 %bit, 0
; CHECK-NEXT: br i1 [[C]], label %a, label %exit
; CHECK-NOT: @work(i32 2)
define void @known_bits(i32 %x) {
  %bit = and i32 %x, 4
  switch i32 %bit, label %never [ i32 0, label %a
                                  i32 4, label %exit
                                  i32 5, label %never ]
a:
  call void @work(i32 1)
  br label %exit
never:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @two_cases(
; CHECK-NOT: switch
; CHECK-COUNT-2: select
define i32 @two_cases(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [ i32 5, label %a
                               i32 50, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %y, %a ], [ 9, %b ]
  ret i32 %r
}

; CHECK-LABEL: @linear(
; CHECK: [[I:%.*]] = add i32 %x, -2
; CHECK: [[IN:%.*]] = icmp ule i32 [[I]], 2
; CHECK: [[M:%.*]] = mul i32 [[I]], -3
; CHECK: [[V:%.*]] = add i32 [[M]], 10
; CHECK: select i1 [[IN]], i32 [[V]], i32 99
define i32 @linear(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 2, label %a
                               i32 3, label %b
                               i32 4, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 99, %entry ], [ 10, %a ], [ 7, %b ], [ 4, %c ]
  ret i32 %r
}

; 137 has the bits 0, 3 and 7.
; CHECK-LABEL: @bit_mask(
; CHECK: [[I:%.*]] = add i32 %x, -10
; CHECK: icmp ule i32 [[I]], 7
; CHECK: lshr i32 137, [[I]]
define i1 @bit_mask(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 10, label %yes
                               i32 13, label %yes
                               i32 17, label %yes ]
yes:
  br label %join
join:
  %r = phi i1 [ false, %entry ], [ true, %yes ]
  ret i1 %r
}

; Cases that bring one value still share one block on the way out of hone.
; CHECK-LABEL: @parallel_edges(
; CHECK: i32 100, label %[[SHARED:.*]]
; CHECK-NEXT: i32 1000, label %[[SHARED]]
; CHECK-NEXT: i32 10000, label %[[SHARED]]
define ptr @parallel_edges(i32 %x, ptr %p) {
entry:
  switch i32 %x, label %join [ i32 100, label %yes
                               i32 1000, label %yes
                               i32 10000, label %yes ]
yes:
  br label %join
join:
  %r = phi ptr [ null, %entry ], [ %p, %yes ]
  ret ptr %r
}
