; Operations that the predecessors of a join have computed.
; RUN: hone -S -passes=gvn %s | FileCheck %s --check-prefixes=CHECK,PRE
; RUN: hone -S -passes='gvn<no-pre>' %s | FileCheck %s --check-prefixes=CHECK,FULL
; RUN: hone -S -passes=newgvn %s | FileCheck %s --check-prefixes=CHECK,FULL
; RUN: sed 's/^;GPU //' %s | hone -S -passes=gvn | FileCheck %s --check-prefixes=CHECK,FULL
;GPU target triple = "nvptx64-nvidia-cuda"

declare void @use(i32)
declare i1 @again()

; CHECK-LABEL: @operation_of_phis(
; CHECK: %a1 = mul i32 %a, 3
; CHECK: ret i32 0
define i32 @operation_of_phis(i1 %c, i32 %a, i32 %b) {
  br i1 %c, label %left, label %right
left:
  %a1 = mul nsw i32 %a, 3
  call void @use(i32 %a1)
  br label %join
right:
  %b1 = mul i32 3, %b
  br label %join
join:
  %x = phi i32 [ %a, %left ], [ %b, %right ]
  %x1 = phi i32 [ %a1, %left ], [ %b1, %right ]
  %y = mul i32 %x, 3
  %gap = sub i32 %y, %x1
  ret i32 %gap
}

; CHECK-LABEL: @chain_on_critical_edge(
; PRE: [[M:%.*]] = mul i32 %a, %b
; PRE-NEXT: xor i32 [[M]], 5
; PRE-NEXT: br label %join
; CHECK: join:
; PRE-NEXT: %y = phi
; PRE-NEXT: ret i32 %y
; FULL-NEXT: mul
define i32 @chain_on_critical_edge(i1 %c, i32 %a, i32 %b) {
  br i1 %c, label %then, label %join
then:
  %m = mul i32 %b, %a
  %n = xor i32 %m, 5
  call void @use(i32 %n)
  br label %join
join:
  %x = mul i32 %a, %b
  %y = xor i32 %x, 5
  ret i32 %y
}

; CHECK-LABEL: @two_edges_lack_it(
; CHECK: join:
; CHECK-NEXT: mul
define i32 @two_edges_lack_it(i32 %a, i32 %b) {
  switch i32 %a, label %has [ i32 0, label %join
                              i32 1, label %join ]
has:
  %m = mul i32 %b, %b
  call void @use(i32 %m)
  br label %join
join:
  %x = mul i32 %b, %b
  ret i32 %x
}

; The call may not return, and then the division must not have run.
; CHECK-LABEL: @division_after_call(
; CHECK: call i1 @again()
; CHECK-NEXT: udiv
define i32 @division_after_call(i1 %c, i32 %a, i32 %b) {
  br i1 %c, label %then, label %join
then:
  %q = udiv i32 %a, %b
  call void @use(i32 %q)
  br label %join
join:
  %go = call i1 @again()
  %x = udiv i32 %a, %b
  ret i32 %x
}

; CHECK-LABEL: @carried_around_a_loop(
; CHECK-COUNT-2: @use(i32 %square)
define void @carried_around_a_loop() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 2, %entry ], [ %next, %loop ]
  %square = phi i32 [ 4, %entry ], [ %next2, %loop ]
  %again = mul i32 %i, %i
  call void @use(i32 %again)
  call void @use(i32 %square)
  %next = add i32 %i, 1
  %next2 = mul i32 %next, %next
  %go = call i1 @again()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
