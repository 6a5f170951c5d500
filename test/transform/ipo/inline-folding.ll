; The copy is folded as it is made, and the caller's block is split only for a real branch.
; RUN: hone -passes=always-inline -verify-each -S %s | FileCheck %s --implicit-check-not='call {{.*}}@inner'

declare void @left()
declare void @right()
declare void @stop() noreturn

define internal i32 @inner_choice(i32 %mode, i32 %x) alwaysinline {
entry:
  %zero = icmp eq i32 %mode, 0
  br i1 %zero, label %a, label %b, !prof !0
a:
  call void @left()
  br label %join
b:
  call void @right()
  %double = shl i32 %x, 1
  br label %join
join:
  %result = phi i32 [ 7, %a ], [ %double, %b ]
  ret i32 %result
}

; The first call's result decides the second call's branch.
; CHECK-LABEL: @dead_arms(
; CHECK-NEXT:    call void @left()
; CHECK-NEXT:    call void @right()
; CHECK-NEXT:    %double = shl i32 %x, 1
; CHECK-NEXT:    ret i32 %double
define i32 @dead_arms(i32 %x) {
  %seven = call i32 @inner_choice(i32 0, i32 %x)
  %result = call i32 @inner_choice(i32 %seven, i32 %x)
  ret i32 %result
}

; CHECK-LABEL: @both_arms(
; CHECK:         br i1 %zero, label %a, label %b, !prof [[WEIGHTS:![0-9]+]]
; CHECK:         [[R:%.*]] = phi i32 [ 7, %a ], [ %double, %b ]
; CHECK-NEXT:    ret i32 [[R]]
define i32 @both_arms(i32 %mode, i32 %x) {
  %r = call i32 @inner_choice(i32 %mode, i32 %x)
  ret i32 %r
}

define internal i32 @inner_switch(i8 %key) alwaysinline {
  switch i8 %key, label %other [ i8 1, label %one
                                 i8 -1, label %minus ]
one:
  ret i32 10
minus:
  ret i32 20
other:
  call void @stop()
  unreachable
}

; CHECK-LABEL: @known_case(
; CHECK-NEXT:    ret i32 20
define i32 @known_case() {
  %r = call i32 @inner_switch(i8 255)
  ret i32 %r
}

; CHECK-LABEL: @never_returns(
; CHECK-NEXT:    call void @stop()
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
define i32 @never_returns() {
  %r = call i32 @inner_switch(i8 3)
  %s = call i32 @inner_switch(i8 1)
  br label %next
next:
  ret i32 %r
}

define internal i32 @inner_loop(i32 %n) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret i32 %next
}

; CHECK-LABEL: @keeps_loop(
; CHECK:         %i = phi i32
; CHECK:         br i1 %more, label %loop, label %done, !llvm.loop
define i32 @keeps_loop() mustprogress {
  %r = call i32 @inner_loop(i32 9)
  ret i32 %r
}

define internal void @inner_two_entries(i1 %which, i1 %again) alwaysinline {
  br i1 %which, label %first, label %second
first:
  call void @left()
  br label %second
second:
  call void @right()
  br i1 %again, label %first, label %done
done:
  ret void
}

; A block that the entry skips is still reached from behind.
; CHECK-LABEL: @irreducible(
; CHECK-DAG:     call void @left()
; CHECK-DAG:     call void @right()
define void @irreducible(i1 %again) {
  call void @inner_two_entries(i1 false, i1 %again)
  ret void
}

@handlers = internal constant [1 x ptr] [ptr @inner_switch]

define internal i32 @inner_dispatch(ptr %table) alwaysinline {
  %handler = load ptr, ptr %table
  %r = call i32 %handler(i8 1)
  ret i32 %r
}

; CHECK-LABEL: @becomes_direct(
; CHECK-NEXT:    ret i32 10
define i32 @becomes_direct() {
  %r = call i32 @inner_dispatch(ptr @handlers)
  ret i32 %r
}

; The loop that @keeps_loop took in need not end.
; CHECK-NOT: mustprogress
; CHECK: [[WEIGHTS]] = !{!"branch_weights", i32 3, i32 5}
!0 = !{!"branch_weights", i32 3, i32 5}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
